package num

import (
	"hash/fnv"
	"math/bits"
	"math/rand/v2"
)

// A Seed names a stream of random numbers. Each use derives its own from the
// spec's seed, so no result depends on what else ran, or in which order.
type Seed uint64

// For derives the seed for a purpose and its counters, such as a fold's number.
func (s Seed) For(purpose string, counters ...int) Seed {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	derived := mix(mix(uint64(s)+golden) ^ hash.Sum64())
	for _, counter := range counters {
		derived = uint64(Seed(derived).With(uint64(counter)))
	}
	return Seed(derived)
}

// With derives the seed for one counter. It also serves as a hash of the two.
func (s Seed) With(counter uint64) Seed { return Seed(mix(uint64(s) + golden*(counter+1))) }

// Stream starts the seed's stream.
func (s Seed) Stream() *Stream { return &Stream{state: uint64(s)} }

// A Stream is Steele, Lea and Flood's SplitMix64 generator.
type Stream struct{ state uint64 }

const golden, firstMixer, secondMixer = 0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * firstMixer
	z = (z ^ z>>27) * secondMixer
	return z ^ z>>31
}

// Uint64 returns the next 64 random bits.
func (s *Stream) Uint64() uint64 {
	s.state += golden
	return mix(s.state)
}

// Permutation returns 0 … n−1 in random order.
func (s *Stream) Permutation(n int) []int { return rand.New(s).Perm(n) }

// Sample returns count of 0 … n−1, without replacement and in ascending order.
func (s *Stream) Sample(n, count int) []int {
	chosen := make([]int, n)
	s.Deal(count, chosen, make([]int, n))
	return chosen[:count]
}

// Deal draws count of the positions in chosen, without replacement. They fill
// the start of chosen and the others the start of rest, both in ascending
// order. Each is taken with probability (still needed) / (still left).
func (s *Stream) Deal[T uint16 | int](count int, chosen, rest []T) {
	local, taken := *s, 0
	for i := range chosen {
		draw, _ := bits.Mul64(local.Uint64(), uint64(len(chosen)-i))
		chosen[taken], rest[i-taken] = T(i), T(i)
		taken += Bit(int(draw) < count-taken)
	}
	*s = local
}
