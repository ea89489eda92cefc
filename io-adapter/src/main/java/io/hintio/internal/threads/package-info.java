/** The pool for calls that block, and the ways of waiting. */
@NullMarked
package io.hintio.internal.threads;

import org.jspecify.annotations.NullMarked;
