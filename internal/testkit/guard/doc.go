// Package guard gives tests memory that faults when code reaches past either end.
package guard
