// An MPI that provides MPI_THREAD_SINGLE, whatever is asked for.
#include <dlfcn.h>

int MPI_Init_thread(int* count, char*** arguments, int asked, int* provided) {
  int (*const real)(int*, char***, int, int*) = dlsym(RTLD_NEXT, "MPI_Init_thread");
  const int status = real(count, arguments, asked, provided);
  *provided = 0;
  return status;
}
