// Package gguf writes a Llama model's published weights as one GGUF file, the
// only form that every Ollama imports.
package gguf

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// The format's numbers for the types of values and of tensors.
const (
	uint32Type, int32Type, float32Type, boolType, stringType, arrayType uint32 = 4, 5, 6, 7, 8, 9

	tensorF32, tensorQ8 uint32 = 0, 8
)

const version uint32 = 3

const (
	alignment = 32
	// blockSize weights share one scale.
	blockSize = 32
)

// file is a GGUF file in the making.
type file struct {
	values, index, data bytes.Buffer
	keys, tensors       uint64
}

func put[T bool | int32 | uint32 | uint64 | float32](to *bytes.Buffer, values ...T) {
	_ = binary.Write(to, binary.LittleEndian, values) // A buffer takes every write.
}

func putText(to *bytes.Buffer, text string) {
	put(to, uint64(len(text)))
	to.WriteString(text)
}

func pad(to *bytes.Buffer) { to.Write(make([]byte, -to.Len()&(alignment-1))) }

// key begins a value of a type, which the caller then puts.
func (f *file) key(name string, types ...uint32) *bytes.Buffer {
	f.keys++
	putText(&f.values, name)
	put(&f.values, types...)
	return &f.values
}

func (f *file) texts(name string, texts []string) {
	put(f.key(name, arrayType, stringType), uint64(len(texts)))
	for _, text := range texts {
		putText(&f.values, text)
	}
}

// tensor keeps a vector as it is, and a matrix at 8 bits a weight.
func (f *file) tensor(name string, shape []int32, weights []float32) {
	f.tensors++
	putText(&f.index, name)
	put(&f.index, uint32(len(shape)))
	for i := range shape {
		put(&f.index, uint64(shape[len(shape)-1-i]))
	}
	pad(&f.data)
	kind, offset := tensorF32, uint64(f.data.Len())
	if len(shape) == 1 {
		put(&f.data, weights...)
	} else {
		kind = tensorQ8
		f.data.Write(quantize(weights))
	}
	put(&f.index, kind)
	put(&f.index, offset)
}

func quantize(weights []float32) (blocks []byte) {
	for ; len(weights) > 0; weights = weights[blockSize:] {
		var largest, inverse float32
		for _, w := range weights[:blockSize] {
			largest = max(largest, w, -w)
		}
		scale := largest / math.MaxInt8
		if scale != 0 {
			inverse = 1 / scale
		}
		blocks = binary.LittleEndian.AppendUint16(blocks, float16.Fromfloat32(scale).Bits())
		for _, w := range weights[:blockSize] {
			blocks = append(blocks, byte(int8(math.Round(float64(w*inverse)))))
		}
	}
	return blocks
}

func (f *file) bytes() []byte {
	whole := bytes.NewBufferString("GGUF")
	put(whole, version)
	put(whole, f.tensors, f.keys)
	whole.Write(f.values.Bytes())
	whole.Write(f.index.Bytes())
	pad(whole)
	return append(whole.Bytes(), f.data.Bytes()...)
}
