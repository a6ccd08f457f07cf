// Package gputest holds only tests: the conformance suite and the benchmarks, for any
// place. They make one binary, which needs neither Go nor the sources to run:
//
//	CGO_ENABLED=0 go test -c -o lanewise.test ./internal/testkit/gputest
//	./lanewise.test -place cuda:0 -test.bench .
package gputest
