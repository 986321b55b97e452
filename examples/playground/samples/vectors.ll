; a * x + y in four lanes, and never below zero.
; A target without vectors takes a lane at a time.

define <4 x float> @scale(<4 x float> %a,
    <4 x float> %x, <4 x float> %y) {
  %ax = fmul <4 x float> %a, %x
  %sum = fadd <4 x float> %ax, %y
  %low = fcmp olt <4 x float> %sum, zeroinitializer
  %clamped = select <4 x i1> %low,
    <4 x float> zeroinitializer, <4 x float> %sum
  ret <4 x float> %clamped
}
