"""Rules that compile LLVM IR and link programs with gisel, as a persistent worker."""

def _find_package(ctx, name, importer):
    """Looks for a package as Node does, in node_modules of each folder upwards."""
    folder = importer
    for _ in str(importer).split("/"):
        candidate = ctx.path("%s/node_modules/%s" % (folder, name))
        if candidate.exists:
            return candidate.realpath
        folder = folder.dirname or folder
    fail("%s needs %s, which is not installed" % (importer, name))

def _gisel_repository(ctx):
    ctx.symlink(ctx.which("node") or fail("node is not on the PATH"), "node")
    workspace = ctx.path(Label("//:WORKSPACE")).dirname
    names = ["@gisel/cli"]
    folders = {names[0]: ctx.path("%s/%s" % (workspace, ctx.attr.cli)).realpath}

    # Starlark has no while loop.
    for index in range(1000):
        if index == len(names):
            break
        folder = folders[names[index]]
        for entry in folder.readdir():
            if entry.basename != "node_modules":
                ctx.symlink(entry, "node_modules/%s/%s" % (names[index], entry.basename))
        for name in json.decode(ctx.read(folder.get_child("package.json"))).get("dependencies", {}):
            if name not in folders:
                names.append(name)
                folders[name] = _find_package(ctx, name, folder)

    ctx.file("BUILD", """
exports_files(["node", "node_modules/@gisel/cli/bin/gisel.js"])
filegroup(name = "packages", srcs = glob(["**/*js", "**/package.json"]), visibility = ["//visibility:public"])
""")

gisel_repository = repository_rule(
    doc = "Makes Node and gisel's packages inputs of each action, so that Bazel can cache it and run it elsewhere.",
    implementation = _gisel_repository,
    attrs = {"cli": attr.string(doc = "The folder of @gisel/cli, from the workspace.", default = "node_modules/@gisel/cli")},
    environ = ["PATH"],
    local = True,
)

_COMMON_ATTRS = {
    "flags": attr.string_list(doc = "More flags for the command."),
    "_node": attr.label(default = "@gisel//:node", allow_single_file = True),
    "_script": attr.label(default = "@gisel//:node_modules/@gisel/cli/bin/gisel.js", allow_single_file = True),
    "_packages": attr.label(default = "@gisel//:packages"),
}

def _run_gisel(ctx, command, inputs, output):
    # What is in the flag file goes to the worker. Without a worker, gisel reads the file itself.
    args = ctx.actions.args().use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    args.add_all(command + ctx.attr.flags).add_all(inputs).add("-o", output)
    ctx.actions.run(
        mnemonic = "Gisel",
        executable = ctx.file._node,
        arguments = [ctx.file._script.path, args],
        tools = ctx.files._packages,
        inputs = inputs,
        outputs = [output],
        execution_requirements = {"supports-workers": "1", "requires-worker-protocol": "json"},
    )
    return output

def _gisel_objects(ctx):
    objects = [
        _run_gisel(ctx, ["llc", "-filetype=obj"], [src], ctx.actions.declare_file("_objs/%s/%s.o" % (ctx.label.name, src.path)))
        for src in ctx.files.srcs
    ]
    return [DefaultInfo(files = depset(objects))]

gisel_objects = rule(
    doc = "Compiles each source to an object file, in an action of its own.",
    implementation = _gisel_objects,
    attrs = dict(_COMMON_ATTRS, srcs = attr.label_list(allow_files = [".ll", ".mir"])),
)

def _gisel_binary(ctx):
    return [DefaultInfo(executable = _run_gisel(ctx, ["build"], ctx.files.objects, ctx.actions.declare_file(ctx.label.name)))]

gisel_binary = rule(
    doc = "Links object files into an executable.",
    implementation = _gisel_binary,
    attrs = dict(_COMMON_ATTRS, objects = attr.label_list(allow_files = [".o"])),
    executable = True,
)
