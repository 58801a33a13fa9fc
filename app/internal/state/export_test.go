package state

// MostTyped lets a test reach the limit without a folder of that size.
var MostTyped = &mostTyped
