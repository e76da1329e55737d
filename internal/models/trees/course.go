package trees

import "dossier/internal/num"

// A course has a bit for each of a route's own steps, which is set if some value goes right there.
type course [sieveLeaves / 64]uint64

func (c *course) goesLeft(k int) bool { return c[k/64]>>(k%64)&1 == 0 }

// A leg is the points of a grid, from start to before end, that take one course.
type leg struct {
	start, end int
	course     course
}

// A navigator cuts a grid into legs, for one route after another.
type navigator struct {
	grid          []float64
	turns, turned []uint8
	found         []leg
}

func newNavigator(grid []float64) *navigator {
	return &navigator{grid: grid, turns: make([]uint8, len(grid)), turned: make([]uint8, len(grid))}
}

// legs returns a route's, which last until the next call.
func (n *navigator) legs(r *route) []leg {
	clear(n.turned)
	for _, i := range r.own {
		turnRight(&r.Nodes[r.steps[i].node], n.grid, n.turns)
		for point := 1; point < len(n.turns); point++ {
			n.turned[point] |= n.turns[point] ^ n.turns[point-1]
		}
	}
	n.found = n.found[:0]
	for point, turned := range n.turned {
		if turned != 0 || point == 0 {
			n.found = append(n.found, leg{start: point, course: r.course(n.grid[point])})
		}
		n.found[len(n.found)-1].end = point + 1
	}
	return n.found
}

func (r *route) course(x float64) (c course) {
	for k, i := range r.own {
		c[k/64] |= uint64(num.Bit(!r.Nodes[r.steps[i].node].GoesLeft(x))) << (k % 64)
	}
	return c
}
