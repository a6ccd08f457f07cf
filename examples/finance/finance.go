// Package finance prices options.
package finance

import (
	"math"

	"github.com/lanewise-go/lanewise/device/expr"
)

// normal is the standard normal distribution function.
func normal(x expr.Expr[float64]) expr.Expr[float64] {
	return x.MulScalar(-1 / math.Sqrt2).Erfc().MulScalar(0.5)
}

// BlackScholes prices European calls and puts in one pass.
func BlackScholes(calls, puts, spot, strike, years []float64, rate, volatility float64) error {
	s, k, t := expr.From(spot), expr.From(strike), expr.From(years)
	spread := t.Sqrt().MulScalar(volatility)
	d := s.Div(k).Log().Add(t.MulScalar(rate + float64(volatility*volatility/2))).Div(spread)
	discounted := k.Mul(t.MulScalar(-rate).Exp())
	call := s.Mul(normal(d)).Sub(discounted.Mul(normal(d.Sub(spread))))
	return expr.Run(expr.From(calls).Assign(call), expr.From(puts).Assign(call.Sub(s).Add(discounted)))
}
