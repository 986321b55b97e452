// For embedders: pipelines, machine IR and its builder. Authors of targets and passes also use './target.js'.
export type { BankSelector, RegisterAllocator, Selector } from './contracts/services.js';
export type { Call, CallLowering, CallValue, MemoryShape, Signature, ValuePart } from './contracts/call-lowering.js';
export { type SimpleValueOptions, simpleValue } from './contracts/call-lowering.js';
export type { CombineOptions, CombinePlan, CombineStage, Combiner } from './contracts/combiner.js';
export type { Diagnostic, DiagnosticSink, Position, Severity } from './diagnostics.js';
export { GiselError, NO_POSITION, SourceFile, formatDiagnostic } from './diagnostics.js';
export { Block, CERTAIN } from './ir/block.js';
export { Builder } from './ir/builder.js';
export { type Alignment, DataLayout } from './ir/data-layout.js';
export type {
  DebugAttributes,
  DebugConstant,
  DebugEntry,
  DebugInfo,
  DebugLocation,
  DebugOperation,
  DebugValue,
  DebugVariable,
  LocalVariable,
  RegisterValue,
  SourceLine,
  SourceLocation,
  VariablePiece,
} from './ir/debug-info.js';
export { FloatConstant, type FloatFormat, FloatFormats, floatFormatOfSize, hiddenForm } from './ir/float.js';
export { type Frame, FrameObject, type FrameObjectType } from './ir/frame.js';
export { MachineFunction, type Properties } from './ir/function.js';
export { G, Pseudo } from './ir/generic-opcodes.js';
export type { Dst, Operand } from './ir/instr-builder.js';
export { Instr, InstrFlag, POISON_FLAGS } from './ir/instr.js';
export { LLT, s1, s8, s16, s32, s64, s128 } from './ir/llt.js';
export { ANY_OBJECT, MemFlag, MemOperand, type MemOperandFields, type MemoryBase, Ordering } from './ir/memory.js';
export { type FunctionBody, Module, type ModuleSource, type StaticInitializer } from './ir/module.js';
export { Opcode } from './ir/opcode.js';
export type {
  CfiDirective,
  IntrinsicRef,
  ObjectOperand,
  OpaqueOperand,
  OperandKind,
  ShuffleMask,
} from './ir/operand.js';
export { SymbolRef } from './ir/operand.js';
export { FloatPredicate, IntPredicate, Outcome, type Predicate } from './ir/predicate.js';
export { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag, isPhysical, isVirtual } from './ir/register.js';
export * from './ir/symbols.js';
export type { VirtualRegisters } from './ir/virtual-registers.js';
export type { AccessShape, Action, Decision, Legality, Legalizer } from './contracts/legalizer.js';
export { inject, injectable } from './contracts/injection.js';
export type { CodegenOptions, OptLevel, PassListener, PipelineOptions, Plugin } from './contracts/options.js';
export type { ExtensionPoint, Pass, PassExtensions, PassRange } from './contracts/pass.js';
export { InternalFault } from './pipeline/internal-fault.js';
export { type Pipeline, createPipeline } from './pipeline/pipeline.js';
export { type Provider, Service, type Services, type Token, type Wiring, token } from './contracts/services.js';
export { type ByteString, fromByteString, toByteString } from './support/byte-string.js';
export type { Machine, Subtarget } from './ir/machine.js';
export { type Explanation, RuleError } from './contracts/rule-error.js';
export type { MachineContext } from './contracts/machine.js';
export type { Target } from './contracts/target.js';
export { Triple } from './ir/triple.js';
export { type BodyFormat, formatBody } from './mir-printer/body.js';
export { formatInstr } from './mir-printer/instr.js';
export { verifyFunction } from './verify/verify.js';
