/** How the ranks of a group over TCP learn each other's addresses and their job's secret. */
@NullMarked
package io.hintio.group.internal.meeting;

import org.jspecify.annotations.NullMarked;
