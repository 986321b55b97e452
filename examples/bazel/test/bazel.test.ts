import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeNatively, mustRun, run, scratchFolder } from '../../../test/support/tools.js';

const scratch = scratchFolder();

describeNatively(['bazel'], 'the rules for Bazel', () => {
  test('build a program with one persistent worker', () => {
    // With --batch, no server of Bazel's is left running.
    const startup = ['--batch', `--output_user_root=${scratch}`, '--host_jvm_args=-XX:TieredStopAtLevel=1'];
    const flags = [
      '--experimental_repository_disable_download',
      `--symlink_prefix=${scratch}/bazel-`,
      '--experimental_no_product_name_out_symlink',
      '--worker_max_instances=1',
      '--worker_verbose',
    ];
    const { status, stderr } = run(['bazel', ...startup, 'build', ...flags, '//:answer'], {
      cwd: join(import.meta.dirname, '..'),
    });
    const program = run([join(scratch, 'bazel-bin/answer')]);
    // Bazel leaves folders that their owner cannot write, and so cannot empty.
    mustRun(['chmod', '-R', 'u+w', scratch]);
    expect([status, stderr]).toEqual([0, expect.stringContaining(' 3 worker')]);
    expect(stderr.match(/Created new .*worker/g)).toHaveLength(1);
    expect(program.stdout).toBe('The answer is 42.\n');
  });
});
