// Code for Microsoft's toolchain names this if it uses floating point.
int _fltused;
