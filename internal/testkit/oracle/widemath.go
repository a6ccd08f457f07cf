package oracle

import (
	"math"
	"math/big"
	"sync"
)

// The functions here take finite arguments inside their domains, and are good to about
// 2^-75. They sum plain Taylor series, and so rest on no fitted constant.

type wideConstants struct{ ln2, ln10, halfPi, rootPi wide }

var known = sync.OnceValue(func() *wideConstants {
	// Each series is of a small argument, so that it gives the constant to the last bit.
	logOfRatio := func(above, below float64) wide { return twiceAtanh(widen(above - below).div(widen(above + below))) }
	a, b, c := logOfRatio(16, 15), logOfRatio(25, 24), logOfRatio(81, 80)
	halfPi := wideFromBig(HalfPi())
	return &wideConstants{
		ln2:    a.times(7).add(b.times(5)).add(c.times(3)),
		ln10:   a.times(23).add(b.times(17)).add(c.times(10)),
		halfPi: halfPi, rootPi: halfPi.times(2).sqrt(),
	}
})

func twiceAtanh(s wide) wide {
	return sumSeries(s.times(2), s.mul(s), func(k float64) (float64, float64) { return 2*k - 1, 2*k + 1 })
}

func expm1NearZero(x wide) wide {
	return sumSeries(x, x, func(k float64) (float64, float64) { return 1, k + 1 })
}

// farOut is an exponent past which every result, times any float, is infinite or zero.
const farOut = 4000

func wideExp(x wide) scaled {
	if math.Abs(x.hi) > farOut {
		x = widen(math.Copysign(farOut, x.hi))
	}
	k := math.Round(x.hi / math.Ln2)
	return scaled{expm1NearZero(x.sub(known().ln2.times(k))).plus(1), int(k)}
}

// expOfProduct returns e^(x*y), where the product may overflow.
func expOfProduct(x wide, y float64) scaled {
	if rough := x.hi * y; math.Abs(rough) > farOut {
		return wideExp(widen(rough))
	}
	return wideExp(x.times(y))
}

func wideExpm1(x float64) scaled {
	switch {
	case math.Abs(x) < 0.5:
		return unscaled(expm1NearZero(widen(x)))
	case x > 100:
		return wideExp(widen(x))
	}
	return unscaled(wideExp(widen(x)).value().plus(-1))
}

func wideTanh(x float64) scaled {
	t := wideExpm1(2 * max(min(x, 40), -40)).value()
	return unscaled(t.div(t.plus(2)))
}

func wideSigmoid(x float64) scaled {
	small := wideExp(widen(-math.Abs(x)))
	if x < 0 {
		return scaled{small.div(small.value().plus(1)), small.exponent}
	}
	return unscaled(widen(1).div(small.value().plus(1)))
}

func wideLog(x scaled) wide {
	fraction, exponent := math.Frexp(x.hi)
	if fraction < 0.7 {
		exponent--
	}
	m := x.shifted(-exponent)
	return known().ln2.times(float64(exponent + x.exponent)).add(twiceAtanh(m.plus(-1).div(m.plus(1))))
}

func logOf(x float64) wide { return wideLog(unscaled(widen(x))) }

// Log returns the logarithm of a positive number, with the same bits on every machine.
func Log(x float64) float64 { return logOf(x).hi }

func widePow(x, y float64) scaled {
	power := expOfProduct(logOf(math.Abs(x)), y)
	if x < 0 && isOdd(y) {
		power.wide = power.neg()
	}
	return power
}

func isOdd(y float64) bool { return math.Abs(y) < 0x1p53 && int64(y)%2 != 0 }

func wideSincos(theta float64) (sin, cos wide) {
	reduced, quadrant := reduceAngle(big.NewFloat(theta))
	r := wideFromBig(reduced)
	sin = sumSeries(r, r.mul(r), func(k float64) (float64, float64) { return -1, 2 * k * (2*k + 1) })
	cos = sin.mul(sin).neg().plus(1).sqrt()
	for range quadrant {
		sin, cos = cos, sin.neg()
	}
	return sin, cos
}

// together scales two numbers by one even power of two, which brings the larger near 1.
func together(x, y float64) (a, b wide, exponent int) {
	_, exponent = math.Frexp(max(math.Abs(x), math.Abs(y)))
	exponent &^= 1
	return widen(x).shifted(-exponent), widen(y).shifted(-exponent), exponent
}

func wideHypot(x, y float64) scaled {
	a, b, exponent := together(x, y)
	return scaled{a.mul(a).add(b.mul(b)).sqrt(), exponent}
}

// wideAngle returns the angle of a point that is not far from the unit circle.
func wideAngle(y, x wide) wide {
	switch {
	case math.Signbit(y.hi):
		return wideAngle(y.neg(), x).neg()
	case x.hi < 0:
		return known().halfPi.times(2).sub(wideAngle(y, x.neg()))
	case y.hi > x.hi:
		return known().halfPi.sub(wideAngle(x, y))
	case y.hi > x.hi/4: // adding the length to x halves the angle
		return wideAngle(y, x.add(x.mul(x).add(y.mul(y)).sqrt())).times(2)
	}
	t := y.div(x)
	return sumSeries(t, t.mul(t), func(k float64) (float64, float64) { return 1 - 2*k, 2*k + 1 })
}

func wideAtan2(y, x float64) scaled {
	rise, riseExponent := math.Frexp(y)
	run, runExponent := math.Frexp(x)
	if x > 0 && riseExponent-runExponent < -50 {
		return scaled{widen(rise).div(widen(run)), riseExponent - runExponent}
	}
	a, b, _ := together(y, x)
	return unscaled(wideAngle(a, b))
}

// otherSide returns the root of 1 - x².
func otherSide(x float64) wide { return exactSum(1, x).mul(exactSum(1, -x)).sqrt() }

// erfSeriesEnd is where the continued fraction for erfc takes over from the series for erf.
const erfSeriesEnd = 3

func wideErf(x float64) wide {
	if math.Abs(x) >= erfSeriesEnd {
		return wideErfc(math.Abs(x)).value().neg().plus(1).times(math.Copysign(1, x))
	}
	series := sumSeries(widen(2*x), widen(x).times(x), func(k float64) (float64, float64) { return 1 - 2*k, k * (2*k + 1) })
	return series.div(known().rootPi)
}

func wideErfc(x float64) scaled {
	if x < erfSeriesEnd {
		return unscaled(wideErf(x).neg().plus(1))
	}
	x = min(x, 100)
	fraction := widen(x)
	for k := math.Floor(12 + 600/(x*x)); k > 0; k-- {
		fraction = widen(k / 2).div(fraction).plus(x)
	}
	gauss := expOfProduct(widen(x), -x)
	return scaled{gauss.div(fraction.mul(known().rootPi)), gauss.exponent}
}
