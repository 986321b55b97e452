// What AMDGPU obeys or refuses, where core's table does not hold.
import { type SupportTable, type Treatment, obeyedIf, refused } from '@gisel/core/target';

const NUMBER = /^\s*(\d+|0x[\da-f]+)\s*$/i;

/** Obeyed if it is from `least` to `most` numbers with commas between them, for which `isValid` holds. */
const numbers =
  (least: number, most: number, form: string, isValid?: (values: number[]) => boolean): Treatment =>
  (value) => {
    const items = value.split(',');
    const isList = items.length >= least && items.length <= most && items.every((item) => NUMBER.test(item));
    return isList && isValid?.(items.map(Number)) !== false ? 'obeyed' : refused(`it must be ${form}`);
  };

const DENORMAL_MODES = /^(ieee|preserve-sign|positive-zero|dynamic|)(,(ieee|preserve-sign|positive-zero|dynamic|))?$/;

// prettier-ignore
export const support: SupportTable = {
  functionAttributes: {
    'denormal-fp-math denormal-fp-math-f32': (mode) =>
      DENORMAL_MODES.test(mode) ? 'obeyed' : refused("use 'ieee', 'preserve-sign' or 'dynamic'"),
    'amdgpu-ieee amdgpu-dx10-clamp': obeyedIf(['true', 'false'], "use 'true' or 'false'"),
    'amdgpu-no-* device-fini device-init runtime-handle uniform-work-group-size': 'obeyed',
    'amdgpu-flat-work-group-size': numbers(2, 2, 'the least and the most work-items, from 1 to 1024',
      ([least, most]) => least >= 1 && least <= most && most <= 1024),
    'amdgpu-lds-size amdgpu-waves-per-eu': numbers(1, 2, 'the least number, and perhaps the most'),
    'amdgpu-max-num-workgroups': numbers(3, 3, 'a number for each of three axes'),
    [`InitialPSInputAddr amdgpu-32bit-address-high-bits amdgpu-gds-size amdgpu-git-ptr-high amdgpu-implicitarg-num-bytes
      amdgpu-num-sgpr amdgpu-num-vgpr`]: numbers(1, 1, 'a number'),

    // Liberties, and advice on optimisation
    [`amdgpu-agpr-alloc amdgpu-max-memory-cluster-dwords amdgpu-memory-bound amdgpu-nsa-threshold
      amdgpu-prealloc-sgpr-spill-vgprs amdgpu-promote-alloca-* amdgpu-sched-strategy amdgpu-unroll-threshold
      amdgpu-unsafe-fp-atomics amdgpu-wave-limiter amdgpu-wave-priority-threshold`]: 'hint',
    // They matter only where lanes are killed, which is refused, or on later processors.
    'amdgpu-color-export amdgpu-depth-export amdgpu-cluster-dims amdgpu-expert-scheduling-mode amdgpu-sgpr-hazard-*': 'hint',

    'amdgpu-dynamic-vgpr-block-size': obeyedIf(['0'], 'a wave keeps the VGPRs that it starts with'),
    'amdgpu-ps-wqm-outputs': refused('the results of a pixel shader are not computed in its helper lanes'),
  },

  parameterAttributes: {
    'amdgpu-hidden-argument': refused('no argument is preloaded: compile without -amdgpu-kernarg-preload-count'),
  },

  conventions: {
    'amdgpu_cs amdgpu_es amdgpu_gfx amdgpu_gs amdgpu_hs amdgpu_kernel amdgpu_ls amdgpu_ps amdgpu_vs spir_func spir_kernel': 'obeyed',
  },

  clauses: { 'prefix prologue': refused('put the data in a variable, or the code in the body') },
  moduleFlags: {
    amdhsa_code_object_version: obeyedIf(['400', '500', '600'], 'it must be 400, 500 or 600'),
    // An address is made from 64 bits of offset.
    '"Code Model"': 'obeyed',
    // The front end has lowered printf by it.
    amdgpu_printf_kind: 'hint',
  },

  namedMetadata: {
    'llvm.printf.fmts opencl.ocl.version': 'obeyed',
    'amdgpu.pal.metadata amdgpu.pal.metadata.msgpack': refused("it is not merged into ours: merge it into the object's note"),
  },

  attachedMetadata: {
    'kernel_arg_* reqd_work_group_size vec_type_hint work_group_size_hint': 'obeyed',
    'amdgpu.no.fine.grained.memory amdgpu.no.remote.memory amdgpu.ignore.denormal.mode': 'obeyed',
    'amdgpu.last.use amdgpu.noclobber amdgpu.uniform': 'hint',
    'absolute_symbol llvm.amdgcn.lds.kernel.id': refused('local memory is laid out here: do not run amdgpu-lower-module-lds first'),
  },
};
