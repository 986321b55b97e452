load("//:gisel.bzl", "gisel_binary", "gisel_objects")

gisel_objects(
    name = "objects",
    srcs = ["answer.ll", "main.ll"],
    flags = ["-O2", "-mtriple=x86_64-linux-gnu"],
)

gisel_binary(
    name = "answer",
    objects = [":objects"],
)
