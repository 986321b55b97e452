export { type Proof, type ProofOptions, Prover, type Verdict } from './prover.js';
