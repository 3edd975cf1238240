package index

import (
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"unsafe"
)

// A value is stored as a series of blocks: a size in bytes, and then data padded
// to a word. A slice of plain elements is one block, as it lies in memory, so
// loading it copies and parses nothing. On a machine of another byte order the
// header does not match.
const word = 8

func padding(size int) int { return -size & (word - 1) }

// layout describes a type's fields, in order. It panics on a type that cannot
// be stored, such as a map or a pointer.
func layout(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Struct:
		fields := ""
		for field := range t.Fields() {
			fields += field.Name + " " + layout(field.Type) + ";"
		}
		return "{" + fields + "}"
	case t.Kind() == reflect.Slice:
		return "[]" + layout(t.Elem())
	case t.Kind() == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), layout(t.Elem()))
	case t.Kind() == reflect.String || plain(t):
		return fmt.Sprintf("%s/%d", t.Kind(), t.Size())
	}
	panic("index: cannot store a " + t.String())
}

// plain reports whether a type is made of numbers and booleans alone.
func plain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if !plain(field.Type) {
				return false
			}
		}
		return true
	case reflect.Array:
		return plain(t.Elem())
	default:
		return t.Kind() <= reflect.Complex128
	}
}

// memory returns the bytes of a plain value, or of a slice's plain elements.
func memory(v reflect.Value) []byte {
	if v.Kind() == reflect.Slice {
		return unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))
	}
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

// field returns a field of a struct in a form that can be set, exported or not.
func field(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
}

// encoder leaves it to its writer to remember an error.
type encoder struct{ out io.Writer }

func (e encoder) block(data []byte) {
	_, _ = e.out.Write(binary.NativeEndian.AppendUint64(nil, uint64(len(data))))
	_, _ = e.out.Write(data)
	_, _ = e.out.Write(make([]byte, padding(len(data))))
}

func (e encoder) value(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			e.value(field(v, i))
		}
	case v.Kind() == reflect.Array:
		e.elements(v)
	case v.Kind() == reflect.String:
		e.block([]byte(v.String()))
	case v.Kind() == reflect.Slice && !plain(v.Type().Elem()):
		e.block(binary.NativeEndian.AppendUint64(nil, uint64(v.Len())))
		e.elements(v)
	default:
		e.block(memory(v))
	}
}

func (e encoder) elements(v reflect.Value) {
	for i := range v.Len() {
		e.value(v.Index(i))
	}
}

// decoder reads what an encoder wrote. Past the header it trusts the data,
// whose checksum and layout have been checked.
type decoder struct{ rest []byte }

// block returns the next block, or nil if what is left is not one.
func (d *decoder) block() []byte {
	if len(d.rest) < word {
		return nil
	}
	size, rest := binary.NativeEndian.Uint64(d.rest), d.rest[word:]
	if size > uint64(len(rest)) {
		return nil
	}
	d.rest = rest[min(len(rest), int(size)+padding(int(size))):]
	return rest[:size]
}

func (d *decoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			d.value(field(v, i))
		}
	case reflect.Array:
		d.elements(v)
	case reflect.String:
		v.SetString(string(d.block()))
	case reflect.Slice:
		d.slice(v)
	default:
		copy(memory(v), d.block())
	}
}

func (d *decoder) slice(v reflect.Value) {
	data, element := d.block(), v.Type().Elem()
	switch {
	case len(data) == 0:
		v.SetZero()
	case plain(element):
		v.Set(reflect.SliceAt(element, unsafe.Pointer(&data[0]), len(data)/int(element.Size())))
	default:
		n := int(binary.NativeEndian.Uint64(data))
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		d.elements(v)
	}
}

func (d *decoder) elements(v reflect.Value) {
	for i := range v.Len() {
		d.value(v.Index(i))
	}
}
