package evaluate

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/compile/planner"
)

func TestCacheIsBoundedAndKeepsWhatIsUsed(t *testing.T) {
	c, random := new(cache[int]), rand.New(rand.NewPCG(1, 2))
	hot := &entry[int]{weight: 10}
	c.add(hot)
	for range 20_000 {
		hot.use()
		c.add(&entry[int]{hash: random.Uint32(), weight: 1 + random.IntN(200)})
	}
	weight, kept := 0, false
	for i := range sets * ways {
		if e := c.sets[i/ways][i%ways].Load(); e != nil {
			weight, kept = weight+e.weight, kept || e == hot
		}
	}
	require.Equal(t, weight, c.weight)
	require.LessOrEqual(t, weight, mostWeight)
	require.Greater(t, weight, mostWeight/2)
	require.True(t, kept)
}

func TestLatticesMeetOnlyWhereTheyShareABit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func() (l *lattice, bits map[int64]bool) {
		l = &lattice{Touch: &planner.Touch{Start: random.Int64N(40)}, run: 1 + random.Int64N(4), rank: random.IntN(4)}
		l.first = uint64(l.Start / 8)
		for i, extent := l.rank-1, l.run; i >= 0; i-- {
			l.size[i], l.stride[i] = 2+random.Int64N(3), extent+1+random.Int64N(8)
			extent += (l.size[i] - 1) * l.stride[i]
		}
		bits = map[int64]bool{}
		l.eachRun(0, l.Start, func(start int64) {
			for bit := range l.run {
				bits[start+bit] = true
			}
		})
		return l, bits
	}
	outcomes := map[bool]int{}
	for range 5000 {
		a, aBits := draw()
		b, bBits := draw()
		shared := false
		for bit := range aBits {
			shared = shared || bBits[bit]
		}
		require.Equal(t, shared, a.meets(b), "%+v and %+v", a, b)
		outcomes[shared]++
	}
	require.Greater(t, min(outcomes[false], outcomes[true]), 1000)
}
