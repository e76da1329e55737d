package trees

func init() { partition = partitionSSE2 }

// partitionSSE2 checks no bounds: out is as long as rows, and every row is in the column.
//
//go:noescape
func partitionSSE2(out, rows []uint16, column []float64, threshold float64, missingLeft bool) (front int)
