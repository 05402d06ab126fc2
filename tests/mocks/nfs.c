// Makes each process an NFS client of its own, whose caches never expire:
// - a file that is open for reading keeps the size that it had then;
// - a name that was missing stays so, until this process makes it or lists its folder.
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

enum { most_names = 4096, most_files = 4096 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static char* missing[most_names];
static int missing_count;
static off_t size_at_open[most_files];  // plus one; 0 for a file that can be written

// Only the tables' folders are on this server.
static bool is_remote(const char* path) { return strstr(path, "/duck") != NULL; }

static bool lies_within(const char* path, const char* name) {
  const size_t length = strlen(name);
  return strncmp(path, name, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

static bool seems_missing(const char* path) {
  bool found = false;
  pthread_mutex_lock(&mutex);
  for (int i = 0; i < missing_count; ++i) found = found || lies_within(path, missing[i]);
  pthread_mutex_unlock(&mutex);
  if (found) errno = ENOENT;
  return found;
}

static int remember(const char* path, int result) {
  if (result >= 0 || errno != ENOENT || !is_remote(path)) return result;
  pthread_mutex_lock(&mutex);
  if (missing_count < most_names) missing[missing_count++] = strdup(path);
  pthread_mutex_unlock(&mutex);
  errno = ENOENT;
  return result;
}

// Forgets this name, or the names in this folder.
static void forget(const char* path, bool is_folder) {
  pthread_mutex_lock(&mutex);
  for (int i = missing_count - 1; i >= 0; --i) {
    const bool in_folder = lies_within(missing[i], path) && strrchr(missing[i], '/') == missing[i] + strlen(path);
    if (is_folder ? in_folder : strcmp(missing[i], path) == 0) missing[i] = missing[--missing_count];
  }
  pthread_mutex_unlock(&mutex);
}

// The parameters from here on have the C library's names.

int stat(const char* file, struct stat* buf) {
  return seems_missing(file) ? -1 : remember(file, REAL(stat)(file, buf));
}

int lstat(const char* file, struct stat* buf) {
  return seems_missing(file) ? -1 : remember(file, REAL(lstat)(file, buf));
}

int open(const char* file, int oflag, ...) {
  va_list rest;
  va_start(rest, oflag);
  const mode_t mode = (oflag & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if ((oflag & O_CREAT) != 0) forget(file, false);
  const int fd = seems_missing(file) ? -1 : remember(file, REAL(open)(file, oflag, mode));
  struct stat status;
  if (fd >= 0 && fd < most_files && fstat(fd, &status) == 0)
    size_at_open[fd] = is_remote(file) && (oflag & O_ACCMODE) == O_RDONLY ? status.st_size + 1 : 0;
  return fd;
}

ssize_t preadv(int fd, const struct iovec* iovec, int count, off_t offset) {
  const ssize_t got = REAL(preadv)(fd, iovec, count, offset);
  const off_t end = fd < most_files ? size_at_open[fd] - 1 : -1;
  if (end < 0 || offset + got <= end) return got;
  return offset < end ? end - offset : 0;
}

int mkdir(const char* path, mode_t mode) {
  const int result = REAL(mkdir)(path, mode);
  if (result == 0) forget(path, false);
  return result;
}

int rename(const char* old, const char* new) {
  forget(new, false);
  return REAL(rename)(old, new);
}

DIR* opendir(const char* name) {
  forget(name, true);
  return REAL(opendir)(name);
}

DIR* fdopendir(int fd) {
  char link[64];
  char path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  if (readlink(link, path, sizeof path - 1) > 0) forget(path, true);
  return REAL(fdopendir)(fd);
}
