// Package examples has, in the folders below it, real jobs written as formulas. Each job
// is one call of expr.Run. The tests here check them against plain Go loops.
package examples
