/** See scripts/inline-script.mjs. */
declare module '*?script' {
  const text: string;
  export default text;
}
