package io.hintio.core;

import io.hintio.core.internal.text.Strerror;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The operating system's reasons for a failed file call, with Linux's numbers and texts. */
public enum Errno {
    EPERM(1, "Operation not permitted", ErrorClass.IO),
    ENOENT(2, "No such file or directory", ErrorClass.NO_SUCH_FILE),
    EINTR(4, "Interrupted system call", ErrorClass.IO),
    EIO(5, "Input/output error", ErrorClass.IO),
    ENXIO(6, "No such device or address", ErrorClass.IO),
    E2BIG(7, "Argument list too long", ErrorClass.IO),
    EBADF(9, "Bad file descriptor", ErrorClass.IO),
    EAGAIN(11, "Resource temporarily unavailable", ErrorClass.IO),
    ENOMEM(12, "Cannot allocate memory", ErrorClass.IO),
    EACCES(13, "Permission denied", ErrorClass.ACCESS),
    EFAULT(14, "Bad address", ErrorClass.IO),
    EBUSY(16, "Device or resource busy", ErrorClass.IO),
    EEXIST(17, "File exists", ErrorClass.FILE_EXISTS),
    EXDEV(18, "Invalid cross-device link", ErrorClass.IO),
    ENODEV(19, "No such device", ErrorClass.IO),
    ENOTDIR(20, "Not a directory", ErrorClass.BAD_FILE),
    EISDIR(21, "Is a directory", ErrorClass.BAD_FILE),
    EINVAL(22, "Invalid argument", ErrorClass.IO),
    ENFILE(23, "Too many open files in system", ErrorClass.IO),
    EMFILE(24, "Too many open files", ErrorClass.IO),
    ENOTTY(25, "Inappropriate ioctl for device", ErrorClass.IO),
    ETXTBSY(26, "Text file busy", ErrorClass.IO),
    EFBIG(27, "File too large", ErrorClass.IO),
    ENOSPC(28, "No space left on device", ErrorClass.NO_SPACE),
    ESPIPE(29, "Illegal seek", ErrorClass.UNSUPPORTED_OPERATION),
    EROFS(30, "Read-only file system", ErrorClass.READ_ONLY),
    EPIPE(32, "Broken pipe", ErrorClass.IO),
    ERANGE(34, "Numerical result out of range", ErrorClass.IO),
    ENAMETOOLONG(36, "File name too long", ErrorClass.BAD_FILE),
    ENOLCK(37, "No locks available", ErrorClass.IO),
    ENOSYS(38, "Function not implemented", ErrorClass.UNSUPPORTED_OPERATION),
    ENOTEMPTY(39, "Directory not empty", ErrorClass.BAD_FILE),
    ELOOP(40, "Too many levels of symbolic links", ErrorClass.BAD_FILE),
    ENODATA(61, "No data available", ErrorClass.IO),
    ECOMM(70, "Communication error on send", ErrorClass.IO),
    EOPNOTSUPP(95, "Operation not supported", ErrorClass.UNSUPPORTED_OPERATION),
    ENOTCONN(107, "Transport endpoint is not connected", ErrorClass.IO),
    ETIMEDOUT(110, "Connection timed out", ErrorClass.IO),
    ESTALE(116, "Stale file handle", ErrorClass.IO),
    EREMOTEIO(121, "Remote I/O error", ErrorClass.IO),
    EDQUOT(122, "Disk quota exceeded", ErrorClass.QUOTA),
    ECANCELED(125, "Operation canceled", ErrorClass.IO);

    private final int number;
    private final String text;
    private final ErrorClass errorClass;

    Errno(int number, String text, ErrorClass errorClass) {
        this.number = number;
        this.text = text;
        this.errorClass = errorClass;
    }

    /** The constant with this Linux number, if there is one. */
    public static Optional<Errno> of(int number) {
        for (Errno errno : values()) {
            if (errno.number == number) {
                return Optional.of(errno);
            }
        }
        return Optional.empty();
    }

    /**
     * The error that the message of a JDK exception stands for, if any. A translated message is understood once a
     * {@code HintIO} has loaded its native code.
     */
    public static Optional<Errno> ofMessage(String message) {
        return beginning(message, Errno::text).or(() -> beginning(message, errno -> Strerror.of(errno.number)));
    }

    /** The JDK may add words, and one text may begin with another, so the longest that fits counts. */
    private static Optional<Errno> beginning(String message, Function<Errno, @Nullable String> texts) {
        Errno found = null;
        int longest = 0;
        for (Errno errno : values()) {
            String text = texts.apply(errno);
            if (text != null && text.length() > longest && message.startsWith(text)) {
                found = errno;
                longest = text.length();
            }
        }
        return Optional.ofNullable(found);
    }

    /** The number on Linux. */
    public int number() {
        return number;
    }

    /** The text of {@code strerror} in English. */
    public String text() {
        return text;
    }

    /** The class of a failure with this cause. */
    public ErrorClass errorClass() {
        return errorClass;
    }
}
