/** Independent access to many ranges at once. */
@NullMarked
package io.hintio.internal.sieve;

import org.jspecify.annotations.NullMarked;
