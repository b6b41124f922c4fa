// Package std holds, in its folders, what a model gets when it imports a
// standard package. mc interprets them, so they keep to the model language and
// leave out what needs floats, reflection or the outside world.
package std
