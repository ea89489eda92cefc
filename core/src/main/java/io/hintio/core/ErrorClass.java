package io.hintio.core;

/** The kind of a failure, after MPI's error classes. One condition has one class on every driver. */
public enum ErrorClass {
    /** The modes contradict each other. */
    AMODE,
    /** An argument is out of range, such as a negative offset. */
    ARG,
    /** The file or one of its directories does not exist. */
    NO_SUCH_FILE,
    /** An exclusive create found the file. */
    FILE_EXISTS,
    /** The name cannot be a file (a directory, a link loop, a name too long), or the file is not of its format. */
    BAD_FILE,
    /** Permission is denied, or the file was not opened for reading. */
    ACCESS,
    /** The file system is read-only, or the file was not opened for writing. */
    READ_ONLY,
    /** The device is full. */
    NO_SPACE,
    /** The quota is used up. */
    QUOTA,
    /** The file ended before a read that needed every byte. */
    END_OF_FILE,
    /** The file, its group or its {@code HintIO} is closed. */
    CLOSED,
    /** A queue is at its bound. Nothing was started, so the call may be repeated. */
    OVERLOADED,
    /** The ranks of a collective call disagree on the call, its arguments or its hints. */
    NOT_SAME,
    /** A rank died, cancelled or never arrived. The group is unusable from then on. */
    GROUP_BROKEN,
    /** The mode, driver or file system does not offer the operation. */
    UNSUPPORTED_OPERATION,
    /** An info key is empty or too long. */
    INFO_KEY,
    /** An info value is too long, or a hint is invalid where that is an error. */
    INFO_VALUE,
    /** A setting or a device map is wrong, or no component can serve. */
    CONFIGURATION,
    /** Any other failure of storage. */
    IO
}
