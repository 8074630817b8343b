#ifndef GUARDED
#define GUARDED
int inner_line() { return __LINE__; }
#endif
