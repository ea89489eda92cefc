/* A pass-through FUSE file system that makes every open, read, write, sync and
 * close wait, as a round trip to a storage server would, and the calls for names too
 * if a second delay is given. No data or attribute is cached, unless SLOWFS_CACHE is set.
 * SlowFs.java builds and mounts it. */
#define FUSE_USE_VERSION 312
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fuse.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int cached;
static int root;
static useconds_t delay_us, metadata_delay_us;

static const char *rel(const char *path) { return path[1] ? path + 1 : "."; }
static int result(long r) { return r < 0 ? -errno : (int) r; }
static void round_trip(void) { if (delay_us) usleep(delay_us); }
static void metadata_trip(void) { if (metadata_delay_us) usleep(metadata_delay_us); }
static int named(const char *path, const char *fault) { return path && strstr(path, fault); }

static void *sf_init(struct fuse_conn_info *conn, struct fuse_config *cfg) {
    if (cached) conn->want |= FUSE_CAP_WRITEBACK_CACHE;
    cfg->hard_remove = 1;
    cfg->attr_timeout = cfg->negative_timeout = cached ? 3 : 0;
    cfg->entry_timeout = 60;
    return NULL;
}

static int sf_getattr(const char *path, struct stat *st, struct fuse_file_info *fi) {
    metadata_trip();
    return result(fi ? fstat(fi->fh, st) : fstatat(root, rel(path), st, AT_SYMLINK_NOFOLLOW));
}

static int sf_create(const char *path, mode_t mode, struct fuse_file_info *fi) {
    round_trip();
    int flags = fi->flags & ~O_DIRECT;
    /* A kernel that caches writes chooses an append's offset itself, and reads to fill a partial page. */
    if (cached && (flags & O_ACCMODE) != O_RDONLY) flags = (flags & ~(O_ACCMODE | O_APPEND)) | O_RDWR;
    int fd = openat(root, rel(path), flags, mode);
    if (fd < 0) return -errno;
    fi->fh = fd;
    fi->direct_io = !cached && !named(path, "page-cache");
    return 0;
}

static int sf_open(const char *path, struct fuse_file_info *fi) { return sf_create(path, 0, fi); }

static int sf_read(const char *path, char *buf, size_t n, off_t at, struct fuse_file_info *fi) {
    round_trip();
    if (named(path, "fail-read")) return -EIO;
    if (named(path, "short-io") && n > 1000) n = 1000;
    return result(pread(fi->fh, buf, n, at));
}

/* Holds a write at the start of a file until one further on has come, or for half a minute. */
static int overlaps(off_t at) {
    static _Atomic int later_write_came;
    if (at > 0) later_write_came = 1;
    for (int waits = 0; !later_write_came && waits < 30000; waits++) usleep(1000);
    return later_write_came;
}

static int sf_write(const char *path, const char *buf, size_t n, off_t at, struct fuse_file_info *fi) {
    round_trip();
    if (named(path, "fail-write")) return -ENOSPC;
    if (named(path, "overlap") && !overlaps(at)) return -EDEADLK;
    if (named(path, "short-io") && n > 1000) n = 1000;
    return result(pwrite(fi->fh, buf, n, at));
}

static int sf_fsync(const char *path, int data_only, struct fuse_file_info *fi) {
    round_trip();
    if (named(path, "fail-sync")) return -EIO;
    return result(data_only ? fdatasync(fi->fh) : fsync(fi->fh));
}

static int sf_flush(const char *path, struct fuse_file_info *fi) {
    (void) fi;
    round_trip();
    return named(path, "fail-close") ? -EDQUOT : 0;
}

static int sf_release(const char *path, struct fuse_file_info *fi) {
    (void) path;
    return result(close(fi->fh));
}

static int sf_truncate(const char *path, off_t size, struct fuse_file_info *fi) {
    round_trip();
    int fd = fi ? (int) fi->fh : openat(root, rel(path), O_WRONLY);
    int r = result(fd < 0 ? -1 : ftruncate(fd, size));
    if (!fi && fd >= 0) close(fd);
    return r;
}

static int sf_readdir(const char *path, void *out, fuse_fill_dir_t fill, off_t at,
                      struct fuse_file_info *fi, enum fuse_readdir_flags flags) {
    (void) at, (void) fi;
    metadata_trip();
    DIR *dir = fdopendir(openat(root, rel(path), O_RDONLY | O_DIRECTORY));
    if (!dir) return -errno;
    /* Like a real client with caches, it gets the entries' attributes with their names. */
    int with_attributes = cached && (flags & FUSE_READDIR_PLUS);
    for (struct dirent *e; (e = readdir(dir));) {
        struct stat st;
        if (with_attributes && fstatat(dirfd(dir), e->d_name, &st, AT_SYMLINK_NOFOLLOW) == 0) {
            fill(out, e->d_name, &st, 0, FUSE_FILL_DIR_PLUS);
        } else {
            fill(out, e->d_name, NULL, 0, 0);
        }
    }
    return result(closedir(dir));
}

static int sf_unlink(const char *path) { metadata_trip(); return result(unlinkat(root, rel(path), 0)); }
static int sf_mkdir(const char *path, mode_t mode) { metadata_trip(); return result(mkdirat(root, rel(path), mode)); }
static int sf_rmdir(const char *path) { metadata_trip(); return result(unlinkat(root, rel(path), AT_REMOVEDIR)); }

static int sf_rename(const char *from, const char *to, unsigned flags) {
    metadata_trip();
    return result(renameat2(root, rel(from), root, rel(to), flags));
}

static int sf_chmod(const char *path, mode_t mode, struct fuse_file_info *fi) {
    metadata_trip();
    return result(fi ? fchmod(fi->fh, mode) : fchmodat(root, rel(path), mode, 0));
}

static int sf_chown(const char *path, uid_t user, gid_t group, struct fuse_file_info *fi) {
    metadata_trip();
    return result(fi ? fchown(fi->fh, user, group) : fchownat(root, rel(path), user, group, AT_SYMLINK_NOFOLLOW));
}

static int sf_utimens(const char *path, const struct timespec times[2], struct fuse_file_info *fi) {
    metadata_trip();
    return result(fi ? futimens(fi->fh, times) : utimensat(root, rel(path), times, AT_SYMLINK_NOFOLLOW));
}

static int sf_link(const char *from, const char *to) {
    metadata_trip();
    return named(to, "no-links") ? -EOPNOTSUPP : result(linkat(root, rel(from), root, rel(to), 0));
}

static int sf_symlink(const char *target, const char *path) { metadata_trip(); return result(symlinkat(target, root, rel(path))); }

static int sf_readlink(const char *path, char *out, size_t size) {
    metadata_trip();
    ssize_t length = readlinkat(root, rel(path), out, size - 1);
    if (length < 0) return -errno;
    out[length] = 0;
    return 0;
}

static int sf_statfs(const char *path, struct statvfs *st) {
    (void) path;
    metadata_trip();
    return result(fstatvfs(root, st));
}

static const struct fuse_operations operations = {
    .init = sf_init, .getattr = sf_getattr, .open = sf_open, .create = sf_create,
    .read = sf_read, .write = sf_write, .fsync = sf_fsync, .flush = sf_flush,
    .release = sf_release, .truncate = sf_truncate, .readdir = sf_readdir,
    .unlink = sf_unlink, .mkdir = sf_mkdir, .rmdir = sf_rmdir, .rename = sf_rename,
    .chmod = sf_chmod, .chown = sf_chown, .utimens = sf_utimens, .statfs = sf_statfs,
    .link = sf_link, .symlink = sf_symlink, .readlink = sf_readlink,
};

int main(int argc, char **argv) {
    if (argc != 4 && argc != 5) {
        fprintf(stderr, "usage: slowfs BACKING_DIR MOUNT_DIR DELAY_MICROSECONDS [METADATA_DELAY_MICROSECONDS]\n");
        return 2;
    }
    if ((root = open(argv[1], O_RDONLY | O_DIRECTORY)) < 0) {
        perror(argv[1]);
        return 1;
    }
    delay_us = atoi(argv[3]);
    metadata_delay_us = argc == 5 ? atoi(argv[4]) : 0;
    cached = getenv("SLOWFS_CACHE") != NULL;
    char *args[] = {argv[0], argv[2], "-o", "max_threads=64,max_idle_threads=64"};
    return fuse_main(4, args, &operations, NULL);
}
