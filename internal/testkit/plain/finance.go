package plain

import "math"

// BlackScholes is the job in package finance.
func BlackScholes(calls, puts, spot, strike, years []float64, rate, volatility float64) {
	normal := func(x float64) float64 { return math.Erfc(x*(-1/math.Sqrt2)) / 2 }
	for i, s := range spot {
		spread := volatility * math.Sqrt(years[i])
		d := (math.Log(s/strike[i]) + (rate+volatility*volatility/2)*years[i]) / spread
		discounted := strike[i] * math.Exp(-rate*years[i])
		calls[i] = s*normal(d) - discounted*normal(d-spread)
		puts[i] = calls[i] - s + discounted
	}
}
