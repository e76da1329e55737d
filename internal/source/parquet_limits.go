package source

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// checkFooter stops the library from making room for a footer that is longer than the file.
func checkFooter(content *io.SectionReader) error {
	var end [8]byte
	if _, err := content.ReadAt(end[:], content.Size()-8); err != nil {
		return err
	} else if string(end[4:]) != "PAR1" || int64(binary.LittleEndian.Uint32(end[:])) > content.Size() {
		return errors.New("it has no Parquet footer, or is encrypted")
	}
	return nil
}

// checkPages adds up the sizes in the pages' headers, since the library makes room for whatever they claim.
func checkPages(p openPart) error {
	return guarded(func() error {
		var unpacked int64
		buffered := bufio.NewReaderSize(nil, 512)
		for _, group := range p.file.Metadata().RowGroups {
			for _, chunk := range group.Columns {
				at := chunk.MetaData.DataPageOffset
				if first := chunk.MetaData.DictionaryPageOffset; first > 0 {
					at = first
				}
				for end := at + chunk.MetaData.TotalCompressedSize; at < end; {
					var header format.PageHeader
					read := &meter{Reader: io.NewSectionReader(p.content, at, end-at)}
					buffered.Reset(read)
					if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&header); err != nil {
						return err
					}
					at += read.bytes - int64(buffered.Buffered()) + int64(header.CompressedPageSize)
					// Every value takes at least a byte once it is decoded.
					values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
					if header.CompressedPageSize < 0 || header.UncompressedPageSize < 0 || at > p.size {
						return errors.New("a page lies outside the file")
					} else if unpacked += int64(max(header.UncompressedPageSize, values)); inflated(p.size, unpacked) {
						return errInflated
					}
				}
			}
		}
		return nil
	})
}
