//go:build !linux

package num

func preferHugePages[T any]([]T) {}
