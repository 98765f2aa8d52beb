package kotlin.internal;

/**
 * Has Kotlin's compiler try a method's other overloads first. Without it, a lambda that names no parameter fits both a
 * form with a signal and one without. Kotlin knows it by name alone, so javac reads this file and no jar holds it.
 */
public @interface LowPriorityInOverloadResolution {}
