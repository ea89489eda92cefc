/** What the ranks of one open file do together: collective calls and file pointers. */
@NullMarked
package io.hintio.internal.team;

import org.jspecify.annotations.NullMarked;
