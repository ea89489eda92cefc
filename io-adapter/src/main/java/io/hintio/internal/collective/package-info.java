/** What the ranks of one file do together: collective calls, file pointers and two-phase I/O. */
@NullMarked
package io.hintio.internal.collective;

import org.jspecify.annotations.NullMarked;
