// Asks z3 for a counterexample to each rewrite, at each width. Where there is none, the rewrite is proved.
import { scalarTypings } from '@gisel/core/check';
import { type CombineRule, type Rewrite, subterms } from '@gisel/core/target';
import { Z3_error_code, Z3_lbool, init, killThreads } from 'z3-solver';
import { ENCODINGS } from './instructions.js';
import { Obligation } from './obligation.js';
import { Unencodable } from './smt.js';

export interface ProofOptions {
  /** By default 8, 16, 32 and 64. */
  readonly widths?: readonly number[];
  /** The time for one rewrite at one width. By default 10,000. */
  readonly milliseconds?: number;
}

/** `inapplicable` says that the rewrite cannot fire on scalars of that width. */
export type Verdict = 'proved' | 'refuted' | 'out of time' | 'inapplicable';

export interface Proof {
  /** By width. It is empty for a rewrite that is code, or is not of integers alone. */
  readonly verdicts: ReadonlyMap<number, Verdict>;
  /** For the first width that is refuted. */
  readonly counterexample?: string;
}

interface Answer {
  readonly answer: 'sat' | 'unsat' | 'unknown';
  readonly model: string;
}

type Solver = Awaited<ReturnType<typeof init>>;

export class Prover {
  private constructor(private readonly z3: Solver) {}

  /** The solver has threads of its own: `close` the prover to let the process end. */
  static async open(): Promise<Prover> {
    return new Prover(await init());
  }

  async close(): Promise<void> {
    await killThreads(this.z3.em);
  }

  /** One proof for each of the rule's rewrites. */
  async prove(rule: CombineRule, options: ProofOptions = {}): Promise<Proof[]> {
    const proofs: Proof[] = [];
    for (const rewrite of rule.rewrites) {
      try {
        proofs.push(await this.proveRewrite(rewrite, options));
      } catch (error) {
        if (!(error instanceof Unencodable)) throw error;
        proofs.push({ verdicts: new Map() });
      }
    }
    return proofs;
  }

  private async proveRewrite(rewrite: Rewrite, options: ProofOptions): Promise<Proof> {
    const { widths = [8, 16, 32, 64], milliseconds = 10_000 } = options;
    const verdicts = new Map<number, Verdict>();
    if (!('build' in rewrite)) return { verdicts };
    const terms = [rewrite.match, rewrite.build].flatMap(subterms);
    if (terms.some((term) => term.kind === 'node' && !ENCODINGS.has(term.opcode))) return { verdicts };
    for (const width of widths) {
      const deadline = Date.now() + milliseconds;
      let verdict: Verdict = 'inapplicable';
      for (const typing of scalarTypings(rewrite.match, width)) {
        const { preamble, applies, fails, inputs } = new Obligation(rewrite, typing);
        const ask = (claim: string): Promise<Answer> => this.solve(`${preamble}(assert ${claim})`, deadline);
        const { answer, model } = await ask(fails);
        if (answer === 'sat') {
          const types = subterms(rewrite.match).flatMap((term) => typing(term) ?? []);
          const counterexample = `with the types ${types.join(', ')}: ${describe(model, inputs)}`;
          return { verdicts: verdicts.set(width, 'refuted'), counterexample };
        }
        // A proof of a rewrite that is never made would be empty.
        const isMade: string = answer === 'unsat' && verdict !== 'proved' ? (await ask(applies)).answer : answer;
        if (isMade === 'sat') verdict = 'proved';
        else if (isMade !== 'unsat') {
          verdict = 'out of time';
          break;
        }
      }
      verdicts.set(width, verdict);
    }
    return { verdicts };
  }

  private async solve(script: string, deadline: number): Promise<Answer> {
    const { Z3 } = this.z3;
    const config = Z3.mk_config();
    Z3.set_param_value(config, 'timeout', `${Math.max(1, deadline - Date.now())}`);
    const context = Z3.mk_context(config);
    try {
      const solver = Z3.mk_solver(context);
      Z3.solver_inc_ref(context, solver);
      Z3.solver_from_string(context, solver, script);
      const code = Z3.get_error_code(context);
      if (code !== Z3_error_code.Z3_OK) throw new Error(`z3 rejects a formula: ${Z3.get_error_msg(context, code)}`);
      const result = await Z3.solver_check(context, solver);
      const isSatisfied = result === Z3_lbool.Z3_L_TRUE;
      const model = isSatisfied ? Z3.model_to_string(context, Z3.solver_get_model(context, solver)) : '';
      Z3.solver_dec_ref(context, solver);
      return { answer: isSatisfied ? 'sat' : result === Z3_lbool.Z3_L_FALSE ? 'unsat' : 'unknown', model };
    } finally {
      Z3.del_context(context);
      Z3.del_config(config);
    }
  }
}

function describe(model: string, inputs: readonly string[]): string {
  const shown = [...model.matchAll(/^\|?(.*)'\|? -> (\S+)$/gm)].filter(
    ([, name, value]) => value !== 'false' && inputs.includes(`|${name}'|`),
  );
  return shown.map(([, name, value]) => (value === 'true' ? name : `${name} = ${value.replace('#', '0')}`)).join(', ');
}
