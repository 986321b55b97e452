#!/bin/sh
# Compiles a C file with this target, and runs it. On Debian: apt-get install clang-22 lld-22 qemu-user
set -e
mkdir -p build
clang-22 --target=riscv32 -march=rv32im -O1 -ffreestanding -S -emit-llvm "${1:-example/hello.c}" -o build/program.ll
gisel llc -load=. build/program.ll -o build/program.s
# The assembler is allowed more extensions than the target uses, so that there are instructions to add.
clang-22 --target=riscv32 -march=rv32ima_zbb -c build/program.s -o build/program.o
clang-22 --target=riscv32 -c example/start.s -o build/start.o
ld.lld-22 build/start.o build/program.o -o build/program
qemu-riscv32 build/program
