package linear

// The inner loops. Where the CPU allows, they are replaced by assembly that gives the
// same bits. That is why the plain ones keep a sum for each lane of a vector.
var (
	addCentred = addCentredGo
	dotLanes   = dotLanesGo
	addTile    = addTileGo
	multiply   = multiplyGo
	addFour    = addFourGo
	dotFour    = dotFourGo
	round      = roundGo
	combine    = combineGo
	project    = projectGo
)

// addScaled adds scale × x to the start of sums.
func addScaled(sums, x []float64, scale float64) { addCentred(sums, x, 0, scale) }

func addCentredGo(sums, x []float64, centre, scale float64) {
	sums = sums[:len(x)]
	for i, value := range x {
		sums[i] += float64(scale * (value - centre))
	}
}

func dot(a, b []float64) float64 { return dotCentred(a, b, 0) }

// dotCentred returns Σ a·(b − centre).
func dotCentred(a, b []float64, centre float64) float64 {
	whole := len(a) &^ 7
	sum := dotLanes(a[:whole], b[:whole], centre)
	for i := whole; i < len(a); i++ {
		sum += float64(a[i] * (b[i] - centre))
	}
	return sum
}

// dotLanesGo takes a multiple of eight numbers.
func dotLanesGo(a, b []float64, centre float64) float64 {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	for i := 0; i < len(a); i += 8 {
		x, y := (*[8]float64)(a[i:]), (*[8]float64)(b[i:])
		term := func(lane int) float64 { return float64(x[lane] * (y[lane] - centre)) }
		s0, s1, s2, s3, s4, s5, s6, s7 = s0+term(0), s1+term(1), s2+term(2), s3+term(3), s4+term(4), s5+term(5), s6+term(6), s7+term(7)
	}
	return ((s0 + s4) + (s1 + s5)) + ((s2 + s6) + (s3 + s7))
}

// A quartet is four columns' strips, with their centres. Memory delivers four at once far sooner than one after another.
type quartet struct {
	values  [4]*strip
	centres [4]float64
}

func addFourGo(sums *strip, q *quartet, scales *[4]float64) {
	for i, values := range q.values {
		addCentredGo(sums[:], values[:], q.centres[i], scales[i])
	}
}

// dotFourGo adds the product of a with each of the quartet to its sum.
func dotFourGo(sums *[4]float64, a *strip, q *quartet) {
	for i, values := range q.values {
		sums[i] += dotLanesGo(a[:], values[:], q.centres[i])
	}
}

// addTileGo adds the product of a[i] and b[j] to sums[i·stride + j]. It takes their first n numbers, which is a multiple of four.
func addTileGo(sums []float64, stride int, a, b *[4]strip, n int) {
	for i := range a {
		for j := range b {
			var s0, s1, s2, s3 float64
			for row := 0; row < n; row += 4 {
				x, y := (*[4]float64)(a[i][row:]), (*[4]float64)(b[j][row:])
				s0, s1, s2, s3 = s0+float64(x[0]*y[0]), s1+float64(x[1]*y[1]), s2+float64(x[2]*y[2]), s3+float64(x[3]*y[3])
			}
			sums[i*stride+j] += (s0 + s1) + (s2 + s3)
		}
	}
}

// multiplyGo sets the start of products to a × b, over a multiple of four numbers.
func multiplyGo(products, a, b []float64) {
	products, b = products[:len(a)], b[:len(a)]
	for i, x := range a {
		products[i] = x * b[i]
	}
}

func roundGo(rounded *roundedStrip, x []float64, centre float64) {
	for row, value := range x {
		rounded[row] = float32(value - centre)
	}
}

// combineGo sets sums to Σ scale × strip, over a multiple of four strips.
func combineGo(sums *roundedStrip, strips []roundedStrip, scales []float32) {
	clear(sums[:])
	for i := 0; i < len(strips); i += 4 {
		x, by := (*[4]roundedStrip)(strips[i:]), [4]float32(scales[i:])
		for row := range sums {
			sums[row] = sums[row] + float32(by[0]*x[0][row]) + float32(by[1]*x[1][row]) + float32(by[2]*x[2][row]) + float32(by[3]*x[3][row])
		}
	}
}

// projectGo sets the product of a with each of a multiple of four strips.
func projectGo(products []float32, strips []roundedStrip, a *roundedStrip) {
	for i := range strips {
		var s0, s1, s2, s3, s4, s5, s6, s7 float32
		for row := 0; row < stripRows; row += 8 {
			x, y := (*[8]float32)(a[row:]), (*[8]float32)(strips[i][row:])
			term := func(lane int) float32 { return float32(x[lane] * y[lane]) }
			s0, s1, s2, s3, s4, s5, s6, s7 = s0+term(0), s1+term(1), s2+term(2), s3+term(3), s4+term(4), s5+term(5), s6+term(6), s7+term(7)
		}
		products[i] = ((s0 + s1) + (s2 + s3)) + ((s4 + s5) + (s6 + s7))
	}
}
