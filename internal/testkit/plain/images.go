package plain

// ToPlanes is the job in package images.
func ToPlanes(planes []float32, rgb []byte, mean, deviation [3]float32) {
	n := len(planes) / 3
	red, green, blue := planes[:n], planes[n:][:n], planes[2*n:][:n]
	r, g, b := 1/deviation[0], 1/deviation[1], 1/deviation[2]
	for i := range n {
		pixel := rgb[3*i : 3*i+3]
		red[i], green[i], blue[i] = (float32(pixel[0])-mean[0])*r, (float32(pixel[1])-mean[1])*g, (float32(pixel[2])-mean[2])*b
	}
}

// FromPlanes is the job in package images.
func FromPlanes(rgb []byte, planes []float32, mean, deviation [3]float32) {
	n := len(planes) / 3
	red, green, blue := planes[:n], planes[n:][:n], planes[2*n:][:n]
	level := func(x float32, c int) byte { return byte(rounded(float32(x*deviation[c])+mean[c], 0, 255)) }
	for i := range n {
		pixel := rgb[3*i : 3*i+3]
		pixel[0], pixel[1], pixel[2] = level(red[i], 0), level(green[i], 1), level(blue[i], 2)
	}
}

// Gamma is the job in package images.
func Gamma(dst, src []byte, table *[256]byte) {
	for i, x := range src[:len(dst)] {
		dst[i] = table[x]
	}
}

// Over is the job in package images.
func Over(dst, top, bottom []byte) {
	for start := 0; start < len(dst); start += 4 {
		out, t, b := dst[start:start+4], top[start:start+4], bottom[start:start+4]
		transparency := 255 - uint32(t[3])
		for c := range out {
			out[c] = byte(min(uint32(t[c])+(uint32(b[c])*transparency+127)/255, 255))
		}
	}
}
