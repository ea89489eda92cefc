/**
 * Files on a node's own drive, and their copies on another drive. docs/devices.md has the rules and the format.
 *
 * <ul>
 *   <li>A <i>device</i> is the directory that stands for a drive. Its <i>partners</i> are the devices paired with it.
 *   <li>The <i>primary</i> is the user's file on its own device. Each partner holds a <i>copy</i> of it.
 *   <li>The <i>seal</i> is a small file on the primary's device with the checksum of the latest copy. A writer
 *       <i>breaks</i> it, which means that the checksum no longer applies.
 *   <li>A <i>tombstone</i> records that a file was deleted while a partner may still hold its copy.
 * </ul>
 */
@NullMarked
package io.hintio.internal.partner;

import org.jspecify.annotations.NullMarked;
