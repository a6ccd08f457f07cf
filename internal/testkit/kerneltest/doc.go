// Package kerneltest holds only tests. They run every kernel in the catalogue, on
// every instruction set that the machine has, against package oracle.
//
//	go test ./internal/testkit/kerneltest -run 'Edge/Add/float32'   # one test of one kernel
//	go test ./internal/testkit/kerneltest -short                    # every kernel, fewer values
//	go test ./internal/testkit/kerneltest -run Pinned -update       # accept new approximate results
//	go test ./internal/testkit/kerneltest -run Random -rapid.seed=0 # a fresh seed
//	LANEWISE_SWEEP=1 go test ./internal/testkit/kerneltest -run Sweep
//	go test ./internal/testkit/kerneltest -run FunctionBounds -v -function.samples 10000000
package kerneltest
