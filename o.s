	.file	"one.cpp"
	.text
	.p2align 4
	.type	_ZN12_GLOBAL__N_111hip_kernels8hip_host8LauncherIXadL_ZNS0_6reduceEPKfPfjEEPFvS4_S5_jEE11loop_blocksIXadL_ZNS0_11hip_loops_6ERNS1_7ThreadsES4_S5_jEELb0EEEvPNS1_5BlockEPKv, @function
_ZN12_GLOBAL__N_111hip_kernels8hip_host8LauncherIXadL_ZNS0_6reduceEPKfPfjEEPFvS4_S5_jEE11loop_blocksIXadL_ZNS0_11hip_loops_6ERNS1_7ThreadsES4_S5_jEELb0EEEvPNS1_5BlockEPKv:
.LFB1865:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset 6, -16
	movq	%rdi, %rcx
	xorl	%edx, %edx
	movq	%rsp, %rbp
	.cfi_def_cfa_register 6
	pushq	%r15
	pushq	%r14
	pushq	%r13
	pushq	%r12
	pushq	%rbx
	andq	$-32, %rsp
	subq	$1184, %rsp
	.cfi_offset 15, -24
	.cfi_offset 14, -32
	.cfi_offset 13, -40
	.cfi_offset 12, -48
	.cfi_offset 3, -56
	movq	40(%rdi), %rax
	movl	(%rcx), %esi
	movl	4(%rcx), %ebx
	movl	16(%rax), %edi
	movl	%esi, 256(%rsp)
	movl	%ebx, 260(%rsp)
	movl	%edi, 452(%rsp)
	movq	8(%rax), %rdi
	movq	(%rax), %rax
	movq	%rdi, 264(%rsp)
	movq	%rax, 944(%rsp)
	movl	20(%rcx), %eax
	subl	$1, %eax
	andl	$1023, %eax
	movl	%eax, 448(%rsp)
	movl	16(%rcx), %eax
	subl	$1, %eax
	andl	$1023, %eax
	movl	%eax, 780(%rsp)
	movl	12(%rcx), %eax
	subl	$1, %eax
	andl	$1023, %eax
	movl	%eax, %r10d
	leal	1(%rax), %edi
	movq	24(%rcx), %rax
	divq	%rsi
	movl	%ebx, %esi
	movl	%edx, 776(%rsp)
	xorl	%edx, %edx
	divq	%rsi
	movq	32(%rcx), %rax
	movq	%rax, 280(%rsp)
	movl	%edx, 652(%rsp)
	testq	%rax, %rax
	je	.L442
	movl	%edi, %eax
	shrl	%edi
	leal	-7(%r10), %esi
	movl	%r10d, 16(%rsp)
	vpbroadcastd	452(%rsp), %ymm0
	movl	%edi, 20(%rsp)
	movl	%r10d, %edi
	testl	%eax, %eax
	movq	%rdi, 24(%rsp)
	leal	-3(%r10), %edi
	vpsubd	.LC2(%rip), %ymm0, %ymm6
	movl	%edi, 476(%rsp)
	movl	%eax, %edi
	movl	$1, %eax
	cmovg	%edi, %eax
	movl	%esi, 1152(%rsp)
	movl	%edi, %r15d
	vmovdqa	%ymm6, 832(%rsp)
	movl	%eax, %r14d
	movl	%eax, 1156(%rsp)
	andl	$-8, %eax
	movl	%eax, 956(%rsp)
	movl	$8, %eax
	shrl	$3, %r14d
	vmovd	%eax, %xmm5
	vpbroadcastd	%xmm5, %ymm5
	vmovdqa	%ymm5, 1120(%rsp)
.L100:
	movl	776(%rsp), %eax
	movq	24(%rsp), %rsi
	vmovdqa	%ymm0, 992(%rsp)
	movq	944(%rsp), %rbx
	andl	$2097151, %eax
	movl	%eax, 472(%rsp)
	imull	%r15d, %eax
	movl	%eax, %edi
	movl	16(%rsp), %eax
	leaq	0(,%rdi,4), %rdx
	movq	%rdi, 1160(%rsp)
	movq	%rdi, %r12
	addl	%edi, %eax
	leaq	(%rbx,%rdx), %r13
	movq	%rdx, 1056(%rsp)
	movl	%eax, %eax
	leaq	4(%r13), %rcx
	subq	%rsi, %rax
	movq	%rcx, 1088(%rsp)
	movq	%rax, 1024(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	vmovd	%r12d, %xmm3
	xorl	%esi, %esi
	vpbroadcastd	%xmm3, %ymm3
	vmovdqa	832(%rsp), %ymm2
	vpaddd	.LC1(%rip), %ymm3, %ymm6
	vpsubd	.LC2(%rip), %ymm6, %ymm1
	vpaddd	.LC3(%rip), %ymm3, %ymm5
	vpaddd	.LC5(%rip), %ymm3, %ymm9
	movq	1088(%rsp), %rcx
	vpcmpgtd	%ymm1, %ymm2, %ymm4
	vpsubd	.LC2(%rip), %ymm5, %ymm1
	vpaddd	.LC6(%rip), %ymm3, %ymm8
	vmovdqa	992(%rsp), %ymm0
	movq	1056(%rsp), %rdx
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	vmovdqa	%ymm4, 576(%rsp)
	vpcmpgtd	%ymm1, %ymm2, %ymm4
	movq	%rax, %rdi
	subq	%rbx, %rax
	subq	%rcx, %rdi
	movl	%r12d, %ebx
	movl	%r15d, %r12d
	subq	%rdx, %rax
	movq	%rdi, 936(%rsp)
	leaq	32(%r13), %rdi
	vmovdqa	%ymm4, 512(%rsp)
	vpaddd	.LC4(%rip), %ymm3, %ymm4
	vpsubd	.LC2(%rip), %ymm4, %ymm1
	movq	%rdi, 928(%rsp)
	leaq	64(%r13), %rdi
	vpcmpgtd	%ymm1, %ymm2, %ymm7
	vpsubd	.LC2(%rip), %ymm9, %ymm1
	movq	%rdi, 768(%rsp)
	leaq	96(%r13), %rdi
	movq	%rdi, 664(%rsp)
	leaq	128(%r13), %rdi
	movq	%rdi, 656(%rsp)
	leaq	160(%r13), %rdi
	vmovdqa	%ymm7, 416(%rsp)
	vpcmpgtd	%ymm1, %ymm2, %ymm7
	vpsubd	.LC2(%rip), %ymm8, %ymm1
	movq	%rdi, 640(%rsp)
	leaq	192(%r13), %rdi
	movq	%rdi, 464(%rsp)
	leaq	224(%r13), %rdi
	vmovdqa	%ymm7, 224(%rsp)
	vpcmpgtd	%ymm1, %ymm2, %ymm7
	movq	%rdi, 456(%rsp)
	leaq	256(%r13), %rdi
	movq	%rdi, 272(%rsp)
	vmovdqa	%ymm7, 192(%rsp)
	vpaddd	.LC7(%rip), %ymm3, %ymm7
	vmovdqa	%ymm7, 384(%rsp)
	vpminud	%ymm7, %ymm0, %ymm7
	vmovdqa	%ymm7, 160(%rsp)
	vpaddd	.LC8(%rip), %ymm3, %ymm7
	vpsubd	.LC2(%rip), %ymm7, %ymm1
	movq	1024(%rsp), %r8
	vmovdqa	%ymm9, 96(%rsp)
	movl	452(%rsp), %r15d
	vpcmpgtd	%ymm1, %ymm2, %ymm2
	vmovdqa	%ymm8, 64(%rsp)
	movq	%r8, 960(%rsp)
	vmovdqa	%ymm6, 352(%rsp)
	vmovdqa	%ymm2, 128(%rsp)
	vmovdqa	%ymm5, 320(%rsp)
	vmovdqa	%ymm4, 288(%rsp)
	vmovdqa	%ymm3, 864(%rsp)
	vmovdqa	%ymm7, 32(%rsp)
.L3:
	vpcmpeqd	160(%rsp), %ymm0, %ymm6
	movl	%esi, 648(%rsp)
	xorl	%r10d, %r10d
	vmovdqa	%ymm6, 480(%rsp)
.L26:
	movq	960(%rsp), %rsi
	cmpq	%rsi, 1160(%rsp)
	je	.L447
	cmpl	$2147483643, 476(%rsp)
	jbe	.L23
.L27:
	movq	%r13, %rcx
	xorl	%edx, %edx
	.p2align 4,,10
	.p2align 3
.L29:
	leal	(%rdx,%rbx), %esi
	cmpl	%r15d, %esi
	jnb	.L40
	vmovss	(%rcx), %xmm1
	addl	$1, %edx
	vmovss	%xmm1, (%rax,%rcx)
	addq	$4, %rcx
	cmpl	%r12d, %edx
	jl	.L29
.L42:
	movl	%r10d, %r8d
.L19:
	leal	1(%r8), %r10d
	cmpl	%r8d, 780(%rsp)
	jne	.L26
	movl	648(%rsp), %esi
	movl	780(%rsp), %r10d
.L21:
	leal	1(%rsi), %r8d
	cmpl	%esi, 448(%rsp)
	je	.L43
.L451:
	movl	%r8d, %esi
	jmp	.L3
	.p2align 4,,10
	.p2align 3
.L40:
	addl	$1, %edx
	movl	$0x00000000, (%rax,%rcx)
	addq	$4, %rcx
	cmpl	%r12d, %edx
	jl	.L29
	jmp	.L42
.L6:
	cmpl	$2147483639, 1152(%rsp)
	ja	.L103
	vmovaps	672(%rsp), %ymm6
	vmovdqa	576(%rsp), %ymm7
	vmaskmovps	0(%r13), %ymm7, %ymm1
	vmovdqa	%ymm0, 1056(%rsp)
	vandnps	%ymm1, %ymm6, %ymm1
	vmovaps	%ymm1, 1088(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	cmpl	$1, %r14d
	vmovaps	1088(%rsp), %ymm1
	vmovdqa	1056(%rsp), %ymm0
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax), %rdx
	vmovaps	%ymm1, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax)
	jbe	.L9
	movq	928(%rsp), %rax
	vmovaps	608(%rsp), %ymm6
	vmovdqa	512(%rsp), %ymm5
	vmaskmovps	(%rax), %ymm5, %ymm1
	vandnps	%ymm1, %ymm6, %ymm1
	vmovaps	%ymm1, 32(%rdx)
	cmpl	$2, %r14d
	je	.L9
	movq	768(%rsp), %rax
	vmovaps	544(%rsp), %ymm4
	vmovdqa	416(%rsp), %ymm3
	vmaskmovps	(%rax), %ymm3, %ymm1
	vandnps	%ymm1, %ymm4, %ymm1
	vmovaps	%ymm1, 64(%rdx)
	cmpl	$3, %r14d
	je	.L9
	vpminud	96(%rsp), %ymm0, %ymm1
	movq	664(%rsp), %rax
	vmovdqa	224(%rsp), %ymm5
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vmaskmovps	(%rax), %ymm5, %ymm2
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 96(%rdx)
	cmpl	$4, %r14d
	je	.L9
	vpminud	64(%rsp), %ymm0, %ymm1
	movq	656(%rsp), %rax
	vmovdqa	192(%rsp), %ymm5
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vmaskmovps	(%rax), %ymm5, %ymm2
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 128(%rdx)
	cmpl	$5, %r14d
	je	.L9
	vmovdqa	864(%rsp), %ymm5
	vpaddd	.LC7(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	movq	640(%rsp), %rax
	vmovdqa	832(%rsp), %ymm7
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	(%rax), %ymm2, %ymm2
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 160(%rdx)
	cmpl	$6, %r14d
	je	.L9
	vpaddd	.LC8(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	movq	464(%rsp), %rax
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vmaskmovps	(%rax), %ymm2, %ymm2
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 192(%rdx)
	cmpl	$7, %r14d
	je	.L9
	vpaddd	.LC9(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	movq	456(%rsp), %rax
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vmaskmovps	(%rax), %ymm2, %ymm2
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 224(%rdx)
	cmpl	$8, %r14d
	je	.L9
	vpaddd	.LC10(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	movq	272(%rsp), %rax
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vmaskmovps	(%rax), %ymm2, %ymm2
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 1088(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	vmovaps	1088(%rsp), %ymm1
	vmovdqa	1056(%rsp), %ymm0
	vmovaps	%ymm1, 256+_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax)
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	cmpl	$9, %r14d
	je	.L9
	vmovdqa	864(%rsp), %ymm5
	vpaddd	.LC11(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vmovdqa	832(%rsp), %ymm7
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	288(%r13), %ymm2, %ymm2
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 288(%rax)
	cmpl	$10, %r14d
	je	.L9
	vpaddd	.LC12(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	320(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 320(%rax)
	cmpl	$11, %r14d
	je	.L9
	vpaddd	.LC13(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	352(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 352(%rax)
	cmpl	$12, %r14d
	je	.L9
	vpaddd	.LC14(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	384(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 384(%rax)
	cmpl	$13, %r14d
	je	.L9
	vpaddd	.LC15(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	416(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 416(%rax)
	cmpl	$14, %r14d
	je	.L9
	vpaddd	.LC16(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	448(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 448(%rax)
	cmpl	$15, %r14d
	je	.L9
	vpaddd	.LC17(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	480(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 480(%rax)
	cmpl	$16, %r14d
	je	.L9
	vpaddd	.LC18(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	512(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 512(%rax)
	cmpl	$17, %r14d
	je	.L9
	vpaddd	.LC19(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	544(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 544(%rax)
	cmpl	$18, %r14d
	je	.L9
	vpaddd	.LC20(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	576(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 1088(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	vmovaps	1088(%rsp), %ymm1
	vmovdqa	1056(%rsp), %ymm0
	vmovaps	%ymm1, 576+_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax)
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	cmpl	$19, %r14d
	je	.L9
	vmovdqa	864(%rsp), %ymm5
	vpaddd	.LC21(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vmovdqa	832(%rsp), %ymm7
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	608(%r13), %ymm2, %ymm2
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 608(%rax)
	cmpl	$20, %r14d
	je	.L9
	vpaddd	.LC22(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	640(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 640(%rax)
	cmpl	$21, %r14d
	je	.L9
	vpaddd	.LC23(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	672(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 672(%rax)
	cmpl	$22, %r14d
	je	.L9
	vpaddd	.LC24(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	704(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 704(%rax)
	cmpl	$23, %r14d
	je	.L9
	vpaddd	.LC25(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	736(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 736(%rax)
	cmpl	$24, %r14d
	je	.L9
	vpaddd	.LC26(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	768(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 768(%rax)
	cmpl	$25, %r14d
	je	.L9
	vpaddd	.LC27(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	800(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 800(%rax)
	cmpl	$26, %r14d
	je	.L9
	vpaddd	.LC28(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	832(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 832(%rax)
	cmpl	$27, %r14d
	je	.L9
	vpaddd	.LC29(%rip), %ymm5, %ymm1
	vpsubd	.LC2(%rip), %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm7, %ymm2
	vmaskmovps	864(%r13), %ymm2, %ymm2
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 864(%rax)
	cmpl	$28, %r14d
	je	.L9
	movl	$-2147483648, %eax
	vpaddd	.LC30(%rip), %ymm5, %ymm1
	vmovd	%eax, %xmm2
	vpbroadcastd	%xmm2, %ymm2
	vpsubd	%ymm2, %ymm1, %ymm4
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vpsubd	%ymm2, %ymm0, %ymm3
	vmovdqa	%ymm3, 1024(%rsp)
	vpcmpgtd	%ymm4, %ymm3, %ymm4
	vmaskmovps	896(%r13), %ymm4, %ymm4
	vandnps	%ymm4, %ymm1, %ymm1
	vmovaps	%ymm1, 1088(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	vmovaps	1088(%rsp), %ymm1
	vmovdqa	1056(%rsp), %ymm0
	vmovaps	%ymm1, 896+_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax)
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	cmpl	$29, %r14d
	je	.L9
	vmovdqa	864(%rsp), %ymm5
	vmovdqa	.LC2(%rip), %ymm2
	vpaddd	.LC31(%rip), %ymm5, %ymm1
	vmovdqa	1024(%rsp), %ymm3
	vpsubd	%ymm2, %ymm1, %ymm4
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm4, %ymm3, %ymm4
	vmaskmovps	928(%r13), %ymm4, %ymm4
	vandnps	%ymm4, %ymm1, %ymm1
	vmovaps	%ymm1, 928(%rax)
	cmpl	$30, %r14d
	je	.L9
	vpaddd	.LC32(%rip), %ymm5, %ymm1
	vpsubd	%ymm2, %ymm1, %ymm4
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm4, %ymm3, %ymm4
	vmaskmovps	960(%r13), %ymm4, %ymm4
	vandnps	%ymm4, %ymm1, %ymm1
	vmovaps	%ymm1, 960(%rax)
	cmpl	$31, %r14d
	je	.L9
	vpaddd	.LC33(%rip), %ymm5, %ymm1
	vpsubd	%ymm2, %ymm1, %ymm2
	vpminud	%ymm1, %ymm0, %ymm1
	vpcmpeqd	%ymm1, %ymm0, %ymm1
	vpcmpgtd	%ymm2, %ymm3, %ymm2
	vmaskmovps	992(%r13), %ymm2, %ymm2
	vandnps	%ymm2, %ymm1, %ymm1
	vmovaps	%ymm1, 992(%rax)
.L9:
	testb	$7, 1156(%rsp)
	je	.L10
	movl	956(%rsp), %r12d
	movl	%r12d, %ecx
.L8:
	movl	1156(%rsp), %esi
	subl	%ecx, %esi
	leal	-1(%rsi), %eax
	movl	%esi, 952(%rsp)
	cmpl	$2, %eax
	jbe	.L11
	vmovd	%r12d, %xmm4
	vmovd	%ebx, %xmm6
	movq	960(%rsp), %rax
	movq	944(%rsp), %rdi
	vpshufd	$0, %xmm4, %xmm1
	vpshufd	$0, %xmm6, %xmm2
	vpaddd	.LC34(%rip), %xmm1, %xmm1
	vmovdqa	784(%rsp), %xmm4
	vmovdqa	896(%rsp), %xmm6
	addq	%rcx, %rax
	movq	%rcx, 1056(%rsp)
	vmovdqa	%ymm0, 1024(%rsp)
	vpaddd	%xmm2, %xmm1, %xmm1
	vpsubd	736(%rsp), %xmm1, %xmm2
	vpminud	%xmm4, %xmm1, %xmm1
	vpcmpeqd	%xmm4, %xmm1, %xmm1
	vpcmpgtd	%xmm2, %xmm6, %xmm2
	vmaskmovps	(%rdi,%rax,4), %xmm2, %xmm2
	vandnps	%xmm2, %xmm1, %xmm1
	vmovaps	%xmm1, 1088(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	952(%rsp), %esi
	vmovaps	1088(%rsp), %xmm1
	movq	1056(%rsp), %rcx
	vmovdqa	1024(%rsp), %ymm0
	vmovaps	%xmm1, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax,%rcx,4)
	movl	%esi, %eax
	andl	$-4, %eax
	addl	%eax, %r12d
	andl	$3, %esi
	je	.L10
.L11:
	leal	(%rbx,%r12), %eax
	vxorps	%xmm1, %xmm1, %xmm1
	cmpl	%r15d, %eax
	jnb	.L13
	movq	944(%rsp), %rdi
	cltq
	vmovss	(%rdi,%rax,4), %xmm1
.L13:
	vmovdqa	%ymm0, 1056(%rsp)
	vmovss	%xmm1, 1088(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	%r12d, %ecx
	vmovss	1088(%rsp), %xmm1
	vmovdqa	1056(%rsp), %ymm0
	vmovss	%xmm1, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax,%rcx,4)
	leal	1(%r12), %ecx
	cmpl	%ecx, 992(%rsp)
	jle	.L10
	leal	(%rbx,%rcx), %eax
	vxorps	%xmm1, %xmm1, %xmm1
	cmpl	%r15d, %eax
	jnb	.L14
	movq	944(%rsp), %rdi
	cltq
	vmovss	(%rdi,%rax,4), %xmm1
.L14:
	movl	%ecx, 1088(%rsp)
	vmovdqa	%ymm0, 1024(%rsp)
	vmovss	%xmm1, 1056(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	1088(%rsp), %ecx
	vmovss	1056(%rsp), %xmm1
	vmovdqa	1024(%rsp), %ymm0
	leal	2(%r12), %edx
	cmpl	%edx, 992(%rsp)
	vmovss	%xmm1, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax,%rcx,4)
	jle	.L10
	leal	(%rbx,%rdx), %eax
	cmpl	%r15d, %eax
	jb	.L15
	xorl	%r12d, %r12d
.L16:
	movl	%edx, 1088(%rsp)
	vmovdqa	%ymm0, 1056(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	1088(%rsp), %edx
	vmovdqa	1056(%rsp), %ymm0
	movl	%r12d, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax,%rdx,4)
.L10:
	movl	800(%rsp), %eax
	leal	1(%rax), %r10d
	cmpl	%eax, 780(%rsp)
	je	.L106
	movq	960(%rsp), %rdi
	cmpq	%rdi, 1160(%rsp)
	je	.L448
	movl	992(%rsp), %r12d
	movq	704(%rsp), %rax
.L23:
	vmovdqa	864(%rsp), %ymm7
	vpaddd	.LC1(%rip), %ymm7, %ymm5
	movl	%r15d, 1088(%rsp)
	vpaddd	.LC3(%rip), %ymm7, %ymm6
	movl	%ebx, 1056(%rsp)
	vpminud	%ymm5, %ymm0, %ymm1
	movq	%rax, 784(%rsp)
	vpcmpeqd	%ymm1, %ymm0, %ymm4
	vpminud	%ymm6, %ymm0, %ymm1
	movl	%r12d, 952(%rsp)
	movl	%r10d, %r12d
	vmovdqa	%ymm0, 896(%rsp)
	vpcmpeqd	%ymm1, %ymm0, %ymm3
	vmovdqa	%ymm5, 736(%rsp)
	vmovdqa	%ymm4, 800(%rsp)
	vmovdqa	384(%rsp), %ymm4
	vpsubd	.LC2(%rip), %ymm4, %ymm1
	vmovdqa	832(%rsp), %ymm4
	vmovdqa	%ymm3, 704(%rsp)
	vmovdqa	%ymm6, 672(%rsp)
	vpcmpgtd	%ymm1, %ymm4, %ymm3
	vmovdqa	%ymm3, 608(%rsp)
.L25:
	cmpq	$24, 936(%rsp)
	ja	.L28
	movl	%r12d, %r10d
	movl	1088(%rsp), %r15d
	movl	1056(%rsp), %ebx
	movl	952(%rsp), %r12d
	movq	784(%rsp), %rax
	vmovdqa	896(%rsp), %ymm0
	jmp	.L27
.L28:
	cmpl	$2147483639, 1152(%rsp)
	ja	.L108
	vmovdqa	736(%rsp), %ymm4
	vmovaps	800(%rsp), %ymm6
	vpsubd	.LC2(%rip), %ymm4, %ymm0
	vmovdqa	832(%rsp), %ymm4
	vpcmpgtd	%ymm0, %ymm4, %ymm0
	vmaskmovps	0(%r13), %ymm0, %ymm0
	vandnps	%ymm0, %ymm6, %ymm0
	vmovaps	%ymm0, 1024(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	vmovaps	1024(%rsp), %ymm0
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax), %rdx
	vmovaps	%ymm0, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax)
	cmpl	$1, %r14d
	jbe	.L31
	vmovdqa	672(%rsp), %ymm7
	vmovdqa	832(%rsp), %ymm4
	vpsubd	.LC2(%rip), %ymm7, %ymm0
	movq	928(%rsp), %rax
	vmovaps	704(%rsp), %ymm6
	vpcmpgtd	%ymm0, %ymm4, %ymm0
	vmaskmovps	(%rax), %ymm0, %ymm0
	vandnps	%ymm0, %ymm6, %ymm0
	vmovaps	%ymm0, 32(%rdx)
	cmpl	$2, %r14d
	je	.L31
	vmovdqa	896(%rsp), %ymm5
	movq	768(%rsp), %rax
	vmovdqa	864(%rsp), %ymm6
	vpaddd	.LC4(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	(%rax), %ymm1, %ymm1
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 64(%rdx)
	cmpl	$3, %r14d
	je	.L31
	vpaddd	.LC5(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	movq	664(%rsp), %rax
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vmaskmovps	(%rax), %ymm1, %ymm1
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 96(%rdx)
	cmpl	$4, %r14d
	je	.L31
	vpaddd	.LC6(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	movq	656(%rsp), %rax
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vmaskmovps	(%rax), %ymm1, %ymm1
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 128(%rdx)
	cmpl	$5, %r14d
	je	.L31
	movq	640(%rsp), %rax
	vmovaps	480(%rsp), %ymm3
	vmovdqa	608(%rsp), %ymm7
	vmaskmovps	(%rax), %ymm7, %ymm0
	vandnps	%ymm0, %ymm3, %ymm0
	vmovaps	%ymm0, 160(%rdx)
	cmpl	$6, %r14d
	je	.L31
	vpminud	32(%rsp), %ymm5, %ymm0
	movq	464(%rsp), %rax
	vmovdqa	128(%rsp), %ymm7
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vmaskmovps	(%rax), %ymm7, %ymm1
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 192(%rdx)
	cmpl	$7, %r14d
	je	.L31
	vpaddd	.LC9(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	movq	456(%rsp), %rax
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vmaskmovps	(%rax), %ymm1, %ymm1
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 224(%rdx)
	cmpl	$8, %r14d
	je	.L31
	vpaddd	.LC10(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	movq	272(%rsp), %rax
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vmaskmovps	(%rax), %ymm1, %ymm1
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 1024(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	vmovaps	1024(%rsp), %ymm0
	vmovaps	%ymm0, 256+_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax)
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	cmpl	$9, %r14d
	je	.L31
	vmovdqa	896(%rsp), %ymm5
	vmovdqa	864(%rsp), %ymm6
	vpaddd	.LC11(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vmovdqa	832(%rsp), %ymm4
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	288(%r13), %ymm1, %ymm1
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 288(%rax)
	cmpl	$10, %r14d
	je	.L31
	vpaddd	.LC12(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	320(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 320(%rax)
	cmpl	$11, %r14d
	je	.L31
	vpaddd	.LC13(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	352(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 352(%rax)
	cmpl	$12, %r14d
	je	.L31
	vpaddd	.LC14(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	384(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 384(%rax)
	cmpl	$13, %r14d
	je	.L31
	vpaddd	.LC15(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	416(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 416(%rax)
	cmpl	$14, %r14d
	je	.L31
	vpaddd	.LC16(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	448(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 448(%rax)
	cmpl	$15, %r14d
	je	.L31
	vpaddd	.LC17(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	480(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 480(%rax)
	cmpl	$16, %r14d
	je	.L31
	vpaddd	.LC18(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	512(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 512(%rax)
	cmpl	$17, %r14d
	je	.L31
	vpaddd	.LC19(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	544(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 544(%rax)
	cmpl	$18, %r14d
	je	.L31
	vpaddd	.LC20(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	576(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 1024(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	vmovaps	1024(%rsp), %ymm0
	vmovaps	%ymm0, 576+_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax)
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	cmpl	$19, %r14d
	je	.L31
	vmovdqa	896(%rsp), %ymm5
	vmovdqa	864(%rsp), %ymm6
	vpaddd	.LC21(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vmovdqa	832(%rsp), %ymm4
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	608(%r13), %ymm1, %ymm1
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 608(%rax)
	cmpl	$20, %r14d
	je	.L31
	vpaddd	.LC22(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	640(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 640(%rax)
	cmpl	$21, %r14d
	je	.L31
	vpaddd	.LC23(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	672(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 672(%rax)
	cmpl	$22, %r14d
	je	.L31
	vpaddd	.LC24(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	704(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 704(%rax)
	cmpl	$23, %r14d
	je	.L31
	vpaddd	.LC25(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	736(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 736(%rax)
	cmpl	$24, %r14d
	je	.L31
	vpaddd	.LC26(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	768(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 768(%rax)
	cmpl	$25, %r14d
	je	.L31
	vpaddd	.LC27(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	800(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 800(%rax)
	cmpl	$26, %r14d
	je	.L31
	vpaddd	.LC28(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	832(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 832(%rax)
	cmpl	$27, %r14d
	je	.L31
	vpaddd	.LC29(%rip), %ymm6, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm4, %ymm1
	vmaskmovps	864(%r13), %ymm1, %ymm1
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 864(%rax)
	cmpl	$28, %r14d
	je	.L31
	movl	$-2147483648, %eax
	vpaddd	.LC30(%rip), %ymm6, %ymm0
	vmovd	%eax, %xmm1
	vpbroadcastd	%xmm1, %ymm1
	vpsubd	%ymm1, %ymm0, %ymm3
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vpsubd	%ymm1, %ymm5, %ymm2
	vmovdqa	%ymm2, 992(%rsp)
	vpcmpgtd	%ymm3, %ymm2, %ymm3
	vmaskmovps	896(%r13), %ymm3, %ymm3
	vandnps	%ymm3, %ymm0, %ymm0
	vmovaps	%ymm0, 1024(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	vmovaps	1024(%rsp), %ymm0
	vmovaps	%ymm0, 896+_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax)
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	cmpl	$29, %r14d
	je	.L31
	vmovdqa	896(%rsp), %ymm5
	vmovdqa	864(%rsp), %ymm6
	vmovdqa	.LC2(%rip), %ymm1
	vpaddd	.LC31(%rip), %ymm6, %ymm0
	vmovdqa	992(%rsp), %ymm2
	vpsubd	%ymm1, %ymm0, %ymm3
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm3, %ymm2, %ymm3
	vmaskmovps	928(%r13), %ymm3, %ymm3
	vandnps	%ymm3, %ymm0, %ymm0
	vmovaps	%ymm0, 928(%rax)
	cmpl	$30, %r14d
	je	.L31
	vpaddd	.LC32(%rip), %ymm6, %ymm0
	vpsubd	%ymm1, %ymm0, %ymm3
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm3, %ymm2, %ymm3
	vmaskmovps	960(%r13), %ymm3, %ymm3
	vandnps	%ymm3, %ymm0, %ymm0
	vmovaps	%ymm0, 960(%rax)
	cmpl	$31, %r14d
	je	.L31
	vpaddd	.LC33(%rip), %ymm6, %ymm0
	vpsubd	%ymm1, %ymm0, %ymm1
	vpminud	%ymm5, %ymm0, %ymm0
	vpcmpeqd	%ymm5, %ymm0, %ymm0
	vpcmpgtd	%ymm1, %ymm2, %ymm1
	vmaskmovps	992(%r13), %ymm1, %ymm1
	vandnps	%ymm1, %ymm0, %ymm0
	vmovaps	%ymm0, 992(%rax)
	.p2align 4,,10
	.p2align 3
.L31:
	testb	$7, 1156(%rsp)
	je	.L33
	movl	956(%rsp), %ebx
	movl	%ebx, %ecx
.L30:
	movl	1156(%rsp), %r15d
	subl	%ecx, %r15d
	leal	-1(%r15), %eax
	cmpl	$2, %eax
	jbe	.L441
	vmovd	%ebx, %xmm5
	vmovd	.LC37(%rip), %xmm4
	movq	1160(%rsp), %rax
	movq	%rcx, 992(%rsp)
	vpshufd	$0, %xmm5, %xmm1
	vpaddd	.LC34(%rip), %xmm1, %xmm1
	vmovd	1056(%rsp), %xmm5
	vpshufd	$0, %xmm4, %xmm3
	movq	944(%rsp), %rdi
	addq	%rcx, %rax
	vpshufd	$0, %xmm5, %xmm0
	vmovd	1088(%rsp), %xmm5
	vpaddd	%xmm0, %xmm1, %xmm1
	vpshufd	$0, %xmm5, %xmm0
	vpsubd	%xmm3, %xmm0, %xmm2
	vpsubd	%xmm3, %xmm1, %xmm3
	vpminud	%xmm1, %xmm0, %xmm1
	vpcmpgtd	%xmm3, %xmm2, %xmm2
	vmaskmovps	(%rdi,%rax,4), %xmm2, %xmm2
	vpcmpeqd	%xmm1, %xmm0, %xmm0
	vandnps	%xmm2, %xmm0, %xmm0
	vmovaps	%xmm0, 1024(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movq	992(%rsp), %rcx
	vmovaps	1024(%rsp), %xmm0
	vmovaps	%xmm0, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax,%rcx,4)
	movl	%r15d, %eax
	andl	$-4, %eax
	addl	%eax, %ebx
	andl	$3, %r15d
	je	.L33
.L34:
	movl	1056(%rsp), %eax
	movl	1088(%rsp), %edi
	vxorps	%xmm0, %xmm0, %xmm0
	addl	%ebx, %eax
	cmpl	%edi, %eax
	jnb	.L36
	movq	944(%rsp), %rdi
	vmovss	(%rdi,%rax,4), %xmm0
.L36:
	vmovss	%xmm0, 1024(%rsp)
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	%ebx, %ecx
	vmovss	1024(%rsp), %xmm0
	vmovss	%xmm0, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax,%rcx,4)
	leal	1(%rbx), %ecx
	cmpl	%ecx, 952(%rsp)
	jle	.L33
	movl	1056(%rsp), %eax
	movl	1088(%rsp), %edi
	vxorps	%xmm0, %xmm0, %xmm0
	addl	%ecx, %eax
	cmpl	%edi, %eax
	jnb	.L37
	movq	944(%rsp), %rdi
	vmovss	(%rdi,%rax,4), %xmm0
.L37:
	movl	%ecx, 1024(%rsp)
	vmovss	%xmm0, 992(%rsp)
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	1024(%rsp), %ecx
	leal	2(%rbx), %edx
	vmovss	992(%rsp), %xmm0
	vmovss	%xmm0, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax,%rcx,4)
	cmpl	%edx, 952(%rsp)
	jle	.L33
	movl	1056(%rsp), %eax
	movl	1088(%rsp), %edi
	addl	%edx, %eax
	cmpl	%edi, %eax
	jb	.L38
	vxorps	%xmm0, %xmm0, %xmm0
.L39:
	movl	%edx, 992(%rsp)
	vmovss	%xmm0, 1024(%rsp)
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	992(%rsp), %edx
	vmovss	1024(%rsp), %xmm0
	vmovss	%xmm0, _ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax,%rdx,4)
.L33:
	leal	1(%r12), %r8d
	cmpl	%r12d, 780(%rsp)
	je	.L449
	movq	960(%rsp), %rdi
	cmpq	%rdi, 1160(%rsp)
	je	.L436
	movl	%r8d, %r12d
	jmp	.L25
.L38:
	movq	944(%rsp), %rdi
	vmovss	(%rdi,%rax,4), %xmm0
	jmp	.L39
.L436:
	movl	1088(%rsp), %r15d
	movl	952(%rsp), %r12d
	movl	1056(%rsp), %ebx
	movq	784(%rsp), %rax
	vmovdqa	896(%rsp), %ymm0
.L24:
	vmovd	.LC37(%rip), %xmm5
	vmovd	%r15d, %xmm3
	vpminud	352(%rsp), %ymm0, %ymm1
	movl	%r12d, 992(%rsp)
	vpshufd	$0, %xmm3, %xmm3
	movl	%r8d, 800(%rsp)
	vpshufd	$0, %xmm5, %xmm4
	movq	%rax, 704(%rsp)
	vmovdqa	%xmm3, 784(%rsp)
	vpsubd	%xmm4, %xmm3, %xmm6
	vmovdqa	%xmm6, 896(%rsp)
	vpcmpeqd	%ymm1, %ymm0, %ymm6
	vpminud	320(%rsp), %ymm0, %ymm1
	vmovdqa	%xmm4, 736(%rsp)
	vpcmpeqd	%ymm1, %ymm0, %ymm5
	vpminud	288(%rsp), %ymm0, %ymm1
	vmovdqa	%ymm6, 672(%rsp)
	vpcmpeqd	%ymm1, %ymm0, %ymm7
	vmovdqa	%ymm5, 608(%rsp)
	vmovdqa	%ymm7, 544(%rsp)
.L22:
	cmpq	$24, 936(%rsp)
	ja	.L6
	movl	992(%rsp), %r12d
	movl	800(%rsp), %r8d
	movq	704(%rsp), %rax
.L5:
	movq	%r13, %rcx
	xorl	%edx, %edx
.L7:
	leal	(%rdx,%rbx), %esi
	cmpl	%r15d, %esi
	jnb	.L17
.L450:
	vmovss	(%rcx), %xmm1
	addl	$1, %edx
	vmovss	%xmm1, (%rax,%rcx)
	addq	$4, %rcx
	cmpl	%edx, %r12d
	jle	.L19
	leal	(%rdx,%rbx), %esi
	cmpl	%r15d, %esi
	jb	.L450
.L17:
	addl	$1, %edx
	movl	$0x00000000, (%rax,%rcx)
	addq	$4, %rcx
	cmpl	%edx, %r12d
	jg	.L7
	jmp	.L19
.L15:
	movq	944(%rsp), %rdi
	cltq
	vmovss	(%rdi,%rax,4), %xmm6
	vmovd	%xmm6, %r12d
	jmp	.L16
.L448:
	movl	%r10d, 800(%rsp)
	jmp	.L22
.L447:
	cmpl	$2147483643, 476(%rsp)
	movl	%r10d, %r8d
	ja	.L5
	jmp	.L24
.L108:
	xorl	%ecx, %ecx
	xorl	%ebx, %ebx
	jmp	.L30
.L449:
	movl	648(%rsp), %esi
	movl	%r12d, %r10d
	movl	1088(%rsp), %r15d
	movl	1056(%rsp), %ebx
	movl	952(%rsp), %r12d
	movq	784(%rsp), %rax
	leal	1(%rsi), %r8d
	vmovdqa	896(%rsp), %ymm0
	cmpl	%esi, 448(%rsp)
	jne	.L451
.L43:
	movl	20(%rsp), %eax
	movl	%r10d, 1088(%rsp)
	movl	%r12d, %r15d
	movq	960(%rsp), %r8
	movl	%eax, %r13d
	testl	%eax, %eax
	je	.L45
	movq	%r8, 1056(%rsp)
	movl	%esi, 704(%rsp)
	vmovdqa	%ymm0, 672(%rsp)
.L44:
	vmovd	%r13d, %xmm3
	xorl	%esi, %esi
	vpbroadcastd	%xmm3, %ymm3
	vpsubd	.LC2(%rip), %ymm3, %ymm3
	vmovdqa	%ymm3, 960(%rsp)
	.p2align 4,,10
	.p2align 3
.L76:
	movl	%esi, 936(%rsp)
	xorl	%r12d, %r12d
	.p2align 4,,10
	.p2align 3
.L74:
	movq	1056(%rsp), %rdi
	cmpq	%rdi, 1160(%rsp)
	je	.L452
.L46:
	xorl	%ebx, %ebx
	.p2align 4,,10
	.p2align 3
.L73:
	cmpl	%r13d, %ebx
	jnb	.L72
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	leal	0(%r13,%rbx), %edx
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	vmovss	(%rax,%rdx,4), %xmm0
	vaddss	(%rax,%rbx,4), %xmm0, %xmm0
	vmovss	%xmm0, (%rax,%rbx,4)
.L72:
	addq	$1, %rbx
	cmpl	%ebx, %r15d
	jg	.L73
.L71:
	movl	1088(%rsp), %esi
	leal	1(%r12), %eax
	cmpl	%esi, %r12d
	je	.L453
	movl	%eax, %r12d
	jmp	.L74
.L441:
	vzeroupper
	jmp	.L34
.L103:
	xorl	%ecx, %ecx
	xorl	%r12d, %r12d
	jmp	.L8
.L106:
	movl	992(%rsp), %r12d
	movl	648(%rsp), %esi
	movq	704(%rsp), %rax
	movl	780(%rsp), %r10d
	jmp	.L21
	.p2align 4,,10
	.p2align 3
.L452:
	cmpl	$2147483639, 1152(%rsp)
	ja	.L112
	vmovdqa	.LC1(%rip), %ymm1
	xorl	%eax, %eax
	vpxor	%xmm2, %xmm2, %xmm2
	vmovdqa	960(%rsp), %ymm3
	.p2align 4,,10
	.p2align 3
.L48:
	vmovdqa	%ymm1, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm0
	addl	$1, %eax
	vpaddd	1120(%rsp), %ymm1, %ymm1
	vpcmpgtd	%ymm0, %ymm3, %ymm0
	vpsubd	%ymm0, %ymm2, %ymm2
	cmpl	%eax, %r14d
	jne	.L48
	vmovdqa	%xmm2, %xmm0
	vextracti128	$0x1, %ymm2, %xmm2
	vpaddd	%xmm2, %xmm0, %xmm0
	vpsrldq	$8, %xmm0, %xmm1
	vpaddd	%xmm1, %xmm0, %xmm0
	vpsrldq	$4, %xmm0, %xmm1
	vpaddd	%xmm1, %xmm0, %xmm0
	vmovd	%xmm0, %edx
	testb	$7, 1156(%rsp)
	je	.L49
	movl	956(%rsp), %eax
	cmpl	%r13d, %eax
	leal	1(%rax), %ecx
	adcl	$0, %edx
	cmpl	%ecx, %r15d
	jle	.L49
.L47:
	cmpl	%r13d, %ecx
	leal	2(%rax), %ecx
	adcl	$0, %edx
	cmpl	%ecx, %r15d
	jle	.L49
	cmpl	%r13d, %ecx
	leal	3(%rax), %ecx
	adcl	$0, %edx
	cmpl	%ecx, %r15d
	jle	.L49
	cmpl	%r13d, %ecx
	leal	4(%rax), %ecx
	adcl	$0, %edx
	cmpl	%ecx, %r15d
	jle	.L49
	cmpl	%r13d, %ecx
	leal	5(%rax), %ecx
	adcl	$0, %edx
	cmpl	%ecx, %r15d
	jle	.L49
	cmpl	%r13d, %ecx
	adcl	$0, %edx
	addl	$6, %eax
	cmpl	%eax, %r15d
	jle	.L49
	cmpl	%r13d, %eax
	adcl	$0, %edx
.L49:
	testl	%edx, %edx
	setg	%r11b
	cmpl	%edx, %r15d
	setg	%dil
	andb	%r11b, %dil
	jne	.L113
	movl	%r15d, %ecx
	xorl	%eax, %eax
.L51:
	movl	$0, 1168(%rsp)
	xorl	%edx, %edx
	movl	%eax, 1172(%rsp)
	movb	%r11b, 1024(%rsp)
	movl	%r13d, 992(%rsp)
	movl	%r12d, 896(%rsp)
	movl	%ecx, 1176(%rsp)
	leaq	1168(%rsp), %rcx
	movl	%r15d, 1180(%rsp)
	movl	%r15d, 952(%rsp)
	movq	%rcx, %r15
	movl	%r14d, 864(%rsp)
	movl	%edx, %r14d
.L60:
	cmpl	$1, %r14d
	sete	%al
	addl	$1, %r14d
	cmpb	1024(%rsp), %al
	je	.L59
.L62:
	addq	$4, %r15
	cmpl	$3, %r14d
	jne	.L60
	movl	952(%rsp), %r15d
	movl	992(%rsp), %r13d
	movl	896(%rsp), %r12d
	movl	864(%rsp), %r14d
	jmp	.L71
	.p2align 4,,10
	.p2align 3
.L59:
	movl	(%r15), %ebx
	movl	4(%r15), %edi
	subl	%ebx, %edi
	testl	%edi, %edi
	jle	.L62
	leal	-1(%rdi), %eax
	andl	$2147483647, %ebx
	movl	%edi, %r10d
	cmpl	$2, %eax
	jbe	.L63
	cmpl	$6, %eax
	jbe	.L115
	movslq	%ebx, %r8
	movl	%edi, 800(%rsp)
	movl	%edi, %r13d
	movq	%r8, 928(%rsp)
	shrl	$3, %r13d
	leaq	0(,%r8,4), %r12
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	992(%rsp), %edi
	movq	928(%rsp), %r8
	leal	(%rbx,%rdi), %r9d
	movl	800(%rsp), %edi
	movl	%r9d, 736(%rsp)
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	addq	%rax, %r12
	leaq	(%rax,%r9,4), %rax
	cmpl	$1, %r13d
	vmovups	(%rax), %ymm4
	vaddps	(%r12), %ymm4, %ymm0
	vmovups	%ymm0, (%r12)
	je	.L65
	vmovups	32(%rax), %ymm4
	vaddps	32(%r12), %ymm4, %ymm0
	vmovups	%ymm0, 32(%r12)
	cmpl	$2, %r13d
	je	.L65
	vmovups	64(%rax), %ymm5
	vaddps	64(%r12), %ymm5, %ymm0
	vmovups	%ymm0, 64(%r12)
	cmpl	$3, %r13d
	je	.L65
	vmovups	96(%r12), %ymm4
	vaddps	96(%rax), %ymm4, %ymm0
	vmovups	%ymm0, 96(%r12)
	cmpl	$4, %r13d
	je	.L65
	vmovups	128(%r12), %ymm4
	vaddps	128(%rax), %ymm4, %ymm0
	vmovups	%ymm0, 128(%r12)
	cmpl	$5, %r13d
	je	.L65
	vmovups	160(%r12), %ymm5
	vaddps	160(%rax), %ymm5, %ymm0
	vmovups	%ymm0, 160(%r12)
	cmpl	$6, %r13d
	je	.L65
	vmovups	192(%r12), %ymm6
	vaddps	192(%rax), %ymm6, %ymm0
	vmovups	%ymm0, 192(%r12)
	cmpl	$7, %r13d
	je	.L65
	vmovups	224(%r12), %ymm4
	vaddps	224(%rax), %ymm4, %ymm0
	vmovups	%ymm0, 224(%r12)
	cmpl	$8, %r13d
	je	.L65
	vmovups	256(%rax), %ymm3
	vaddps	256(%r12), %ymm3, %ymm0
	vmovups	%ymm0, 256(%r12)
	cmpl	$9, %r13d
	je	.L65
	vmovups	288(%rax), %ymm3
	vaddps	288(%r12), %ymm3, %ymm0
	vmovups	%ymm0, 288(%r12)
	cmpl	$10, %r13d
	je	.L65
	vmovups	320(%r12), %ymm5
	vaddps	320(%rax), %ymm5, %ymm0
	vmovups	%ymm0, 320(%r12)
	cmpl	$11, %r13d
	je	.L65
	vmovups	352(%r12), %ymm6
	vaddps	352(%rax), %ymm6, %ymm0
	vmovups	%ymm0, 352(%r12)
	cmpl	$12, %r13d
	je	.L65
	vmovups	384(%r12), %ymm3
	vaddps	384(%rax), %ymm3, %ymm0
	vmovups	%ymm0, 384(%r12)
	cmpl	$13, %r13d
	je	.L65
	vmovups	416(%r12), %ymm5
	vaddps	416(%rax), %ymm5, %ymm0
	vmovups	%ymm0, 416(%r12)
	cmpl	$14, %r13d
	je	.L65
	vmovups	448(%r12), %ymm4
	vaddps	448(%rax), %ymm4, %ymm0
	vmovups	%ymm0, 448(%r12)
	cmpl	$15, %r13d
	je	.L65
	vmovups	480(%r12), %ymm6
	vaddps	480(%rax), %ymm6, %ymm0
	vmovups	%ymm0, 480(%r12)
	cmpl	$16, %r13d
	je	.L65
	vmovups	512(%r12), %ymm3
	vaddps	512(%rax), %ymm3, %ymm0
	vmovups	%ymm0, 512(%r12)
	cmpl	$17, %r13d
	je	.L65
	vmovups	544(%r12), %ymm5
	vaddps	544(%rax), %ymm5, %ymm0
	vmovups	%ymm0, 544(%r12)
	cmpl	$18, %r13d
	je	.L65
	vmovups	576(%r12), %ymm4
	vaddps	576(%rax), %ymm4, %ymm0
	vmovups	%ymm0, 576(%r12)
	cmpl	$19, %r13d
	je	.L65
	vmovups	608(%r12), %ymm6
	vaddps	608(%rax), %ymm6, %ymm0
	vmovups	%ymm0, 608(%r12)
	cmpl	$20, %r13d
	je	.L65
	vmovups	640(%r12), %ymm3
	vaddps	640(%rax), %ymm3, %ymm0
	vmovups	%ymm0, 640(%r12)
	cmpl	$21, %r13d
	je	.L65
	vmovups	672(%r12), %ymm5
	vaddps	672(%rax), %ymm5, %ymm0
	vmovups	%ymm0, 672(%r12)
	cmpl	$22, %r13d
	je	.L65
	vmovups	704(%r12), %ymm4
	vaddps	704(%rax), %ymm4, %ymm0
	vmovups	%ymm0, 704(%r12)
	cmpl	$23, %r13d
	je	.L65
	vmovups	736(%r12), %ymm6
	vaddps	736(%rax), %ymm6, %ymm0
	vmovups	%ymm0, 736(%r12)
	cmpl	$24, %r13d
	je	.L65
	vmovups	768(%r12), %ymm3
	vaddps	768(%rax), %ymm3, %ymm0
	vmovups	%ymm0, 768(%r12)
	cmpl	$25, %r13d
	je	.L65
	vmovups	800(%r12), %ymm5
	vaddps	800(%rax), %ymm5, %ymm0
	vmovups	%ymm0, 800(%r12)
	cmpl	$26, %r13d
	je	.L65
	vmovups	832(%r12), %ymm4
	vaddps	832(%rax), %ymm4, %ymm0
	vmovups	%ymm0, 832(%r12)
	cmpl	$27, %r13d
	je	.L65
	vmovups	864(%r12), %ymm6
	vaddps	864(%rax), %ymm6, %ymm0
	vmovups	%ymm0, 864(%r12)
	cmpl	$28, %r13d
	je	.L65
	vmovups	896(%r12), %ymm3
	vaddps	896(%rax), %ymm3, %ymm0
	vmovups	%ymm0, 896(%r12)
	cmpl	$29, %r13d
	je	.L65
	vmovups	928(%r12), %ymm5
	vaddps	928(%rax), %ymm5, %ymm0
	vmovups	%ymm0, 928(%r12)
	cmpl	$30, %r13d
	je	.L65
	vmovups	960(%r12), %ymm4
	vaddps	960(%rax), %ymm4, %ymm0
	vmovups	%ymm0, 960(%r12)
	cmpl	$31, %r13d
	je	.L65
	vmovups	992(%rax), %ymm0
	vaddps	992(%r12), %ymm0, %ymm0
	vmovups	%ymm0, 992(%r12)
.L65:
	movl	%edi, %r13d
	andl	$-8, %r13d
	movl	%r13d, %r9d
	cmpl	%r13d, %edi
	je	.L62
	movl	%edi, %r10d
	subl	%r13d, %r10d
	leal	-1(%r10), %eax
	cmpl	$2, %eax
	jbe	.L454
.L64:
	movl	%r10d, 784(%rsp)
	leaq	(%r8,%r9), %r12
	movl	%edi, 800(%rsp)
	salq	$2, %r12
	movq	%r9, 928(%rsp)
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movq	928(%rsp), %r9
	movl	784(%rsp), %r10d
	movl	800(%rsp), %edi
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%r12,%rax), %r11
	movq	%rax, %r8
	movl	736(%rsp), %eax
	addq	%r9, %rax
	vmovups	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%r8,%rax,4), %xmm7
	movl	%r10d, %eax
	vaddps	(%r11), %xmm7, %xmm0
	andl	$-4, %eax
	addl	%eax, %r13d
	andl	$3, %r10d
	vmovups	%xmm0, (%r11)
	je	.L62
.L67:
	movl	%edi, 928(%rsp)
	leal	(%rbx,%r13), %r12d
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	992(%rsp), %ecx
	movl	%r12d, %r8d
	movl	928(%rsp), %edi
	leal	(%r12,%rcx), %r9d
	addq	$_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff, %rax
	vmovss	(%rax,%r9,4), %xmm0
	vaddss	(%rax,%r8,4), %xmm0, %xmm0
	vmovss	%xmm0, (%rax,%r8,4)
	leal	1(%r13), %r8d
	cmpl	%edi, %r8d
	jge	.L62
	leal	(%r8,%rbx), %r9d
	leal	2(%r13), %esi
	movq	%r9, %r8
	addl	%ecx, %r8d
	movl	%r8d, %r8d
	vmovss	(%rax,%r8,4), %xmm0
	vaddss	(%rax,%r9,4), %xmm0, %xmm0
	vmovss	%xmm0, (%rax,%r9,4)
	cmpl	%esi, %edi
	jle	.L62
	leal	(%rsi,%rbx), %edi
	movq	%rdi, %rsi
	addl	%ecx, %esi
	movl	%esi, %esi
	vmovss	(%rax,%rsi,4), %xmm0
	vaddss	(%rax,%rdi,4), %xmm0, %xmm0
	vmovss	%xmm0, (%rax,%rdi,4)
	jmp	.L62
	.p2align 4,,10
	.p2align 3
.L113:
	movl	%r15d, %r10d
	leal	-1(%rdx), %ecx
	movl	$2, %r9d
	xorl	%eax, %eax
	vmovdqa	960(%rsp), %ymm3
	subl	%edx, %r10d
	cmpl	$6, %ecx
	jbe	.L114
.L455:
	movl	%edx, %esi
	vmovd	%eax, %xmm4
	vmovdqa	.LC1(%rip), %ymm1
	xorl	%ecx, %ecx
	shrl	$3, %esi
	vpbroadcastd	%xmm4, %ymm4
	vpxor	%xmm2, %xmm2, %xmm2
	.p2align 4,,10
	.p2align 3
.L54:
	vmovdqa	%ymm1, %ymm0
	addl	$1, %ecx
	vpaddd	1120(%rsp), %ymm1, %ymm1
	vpaddd	%ymm4, %ymm0, %ymm0
	vpsubd	.LC2(%rip), %ymm0, %ymm0
	vpcmpgtd	%ymm0, %ymm3, %ymm0
	vpsubd	%ymm0, %ymm2, %ymm2
	cmpl	%ecx, %esi
	jne	.L54
	vmovdqa	%xmm2, %xmm0
	vextracti128	$0x1, %ymm2, %xmm2
	movl	%edx, %esi
	vpaddd	%xmm2, %xmm0, %xmm0
	andl	$-8, %esi
	vpsrldq	$8, %xmm0, %xmm1
	vpaddd	%xmm1, %xmm0, %xmm0
	vpsrldq	$4, %xmm0, %xmm1
	vpaddd	%xmm1, %xmm0, %xmm0
	vmovd	%xmm0, %ecx
	testb	$7, %dl
	je	.L55
.L53:
	leal	(%rax,%rsi), %r8d
	cmpl	%r13d, %r8d
	leal	1(%rsi), %r8d
	adcl	$0, %ecx
	cmpl	%r8d, %edx
	jle	.L55
	addl	%eax, %r8d
	cmpl	%r13d, %r8d
	leal	2(%rsi), %r8d
	adcl	$0, %ecx
	cmpl	%r8d, %edx
	jle	.L55
	addl	%eax, %r8d
	cmpl	%r13d, %r8d
	leal	3(%rsi), %r8d
	adcl	$0, %ecx
	cmpl	%r8d, %edx
	jle	.L55
	addl	%eax, %r8d
	cmpl	%r13d, %r8d
	leal	4(%rsi), %r8d
	adcl	$0, %ecx
	cmpl	%r8d, %edx
	jle	.L55
	addl	%eax, %r8d
	cmpl	%r13d, %r8d
	leal	5(%rsi), %r8d
	adcl	$0, %ecx
	cmpl	%r8d, %edx
	jle	.L55
	addl	%eax, %r8d
	cmpl	%r13d, %r8d
	adcl	$0, %ecx
	addl	$6, %esi
	cmpl	%esi, %edx
	jle	.L55
	addl	%eax, %esi
	cmpl	%r13d, %esi
	adcl	$0, %ecx
.L55:
	subl	$1, %r9d
	jne	.L56
	testl	%ecx, %ecx
	jne	.L46
	leal	(%rax,%rdx), %ecx
	xorl	%r11d, %r11d
	jmp	.L51
	.p2align 4,,10
	.p2align 3
.L56:
	cmpl	%edx, %ecx
	je	.L58
	movl	%r10d, %edx
	xorl	%eax, %eax
	.p2align 4,,10
	.p2align 3
.L52:
	addl	$1, %eax
	cmpl	%r13d, %eax
	jb	.L52
	leal	-1(%rdx), %ecx
	cmpl	$6, %ecx
	ja	.L455
.L114:
	xorl	%ecx, %ecx
	xorl	%esi, %esi
	jmp	.L53
	.p2align 4,,10
	.p2align 3
.L453:
	movl	936(%rsp), %esi
	movl	704(%rsp), %edi
	leal	1(%rsi), %eax
	cmpl	%edi, %esi
	je	.L75
	movl	%eax, %esi
	jmp	.L76
.L63:
	movl	%edi, 928(%rsp)
	movslq	%ebx, %r12
	salq	$2, %r12
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	928(%rsp), %edi
	addl	%ebx, %edi
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%r12,%rax), %r13
	movl	992(%rsp), %eax
	leal	(%rax,%rbx), %r12d
	leal	(%rdi,%rax), %ebx
	.p2align 4,,10
	.p2align 3
.L69:
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movl	%r12d, %edx
	vmovss	0(%r13), %xmm0
	addl	$1, %r12d
	addq	$4, %r13
	vaddss	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax,%rdx,4), %xmm0, %xmm0
	vmovss	%xmm0, -4(%r13)
	cmpl	%r12d, %ebx
	jne	.L69
	jmp	.L62
.L112:
	movl	$1, %ecx
	movl	$1, %edx
	xorl	%eax, %eax
	jmp	.L47
.L75:
	shrl	%r13d
	jne	.L44
	movq	1056(%rsp), %r8
	movl	%edi, %esi
	vmovdqa	672(%rsp), %ymm0
.L45:
	movl	%esi, 1024(%rsp)
	movl	472(%rsp), %eax
	movq	%r8, 1056(%rsp)
	movq	264(%rsp), %rdi
	vmovdqa	%ymm0, 992(%rsp)
	leaq	(%rdi,%rax,4), %r12
	vzeroupper
	leaq	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@tlsld(%rip), %rdi
	call	__tls_get_addr@PLT
	movq	1160(%rsp), %r9
	movq	1056(%rsp), %r8
	movl	1024(%rsp), %esi
	movl	1088(%rsp), %r10d
	xorl	%edx, %edx
	vpxor	%xmm4, %xmm4, %xmm4
	vmovdqa	992(%rsp), %ymm0
	vmovss	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial@dtpoff(%rax), %xmm5
.L77:
	movl	1156(%rsp), %r13d
	movl	%esi, 1088(%rsp)
	xorl	%edi, %edi
	movl	%edx, %ebx
	andl	$7, %r13d
.L97:
	cmpq	%r8, %r9
	je	.L456
.L78:
	vmovss	%xmm5, (%r12)
	cmpl	$1, %r15d
	je	.L120
	leal	1(%rdi), %ecx
	cmpl	%r10d, %edi
	je	.L439
.L457:
	cmpq	%r8, %r9
	je	.L95
	movl	%ecx, %edi
	vmovss	%xmm5, (%r12)
	leal	1(%rdi), %ecx
	cmpl	%r10d, %edi
	jne	.L457
.L439:
	movl	1088(%rsp), %esi
	leal	1(%rbx), %eax
	cmpl	%esi, %ebx
	je	.L98
.L461:
	movl	%eax, %edx
	jmp	.L77
.L456:
	movl	%edi, %ecx
.L95:
	cmpl	$2147483639, 1152(%rsp)
	ja	.L117
	vmovdqa	.LC1(%rip), %ymm2
	xorl	%eax, %eax
	vpxor	%xmm3, %xmm3, %xmm3
	.p2align 4,,10
	.p2align 3
.L80:
	vmovdqa	%ymm2, %ymm1
	addl	$1, %eax
	vpaddd	1120(%rsp), %ymm2, %ymm2
	vpcmpeqd	%ymm4, %ymm1, %ymm1
	vpsubd	%ymm1, %ymm3, %ymm3
	cmpl	%eax, %r14d
	jne	.L80
	vmovdqa	%xmm3, %xmm1
	vextracti128	$0x1, %ymm3, %xmm3
	vpaddd	%xmm3, %xmm1, %xmm1
	vpsrldq	$8, %xmm1, %xmm2
	vpaddd	%xmm2, %xmm1, %xmm1
	vpsrldq	$4, %xmm1, %xmm2
	vpaddd	%xmm2, %xmm1, %xmm1
	vmovd	%xmm1, %edx
	testl	%r13d, %r13d
	je	.L81
	movl	956(%rsp), %eax
.L79:
	cmpl	$1, %eax
	adcl	$0, %edx
.L81:
	testl	%edx, %edx
	setg	%dil
	cmpl	%r15d, %edx
	setl	%al
	andb	%dil, %al
	movl	%eax, %esi
	je	.L118
	movl	%r15d, %eax
	movb	%sil, 1056(%rsp)
	movl	$2, %edi
	xorl	%r11d, %r11d
	subl	%edx, %eax
	movl	%eax, 1160(%rsp)
	leal	-1(%rdx), %eax
	cmpl	$6, %eax
	jbe	.L119
.L459:
	movl	%edx, %esi
	vmovd	%r11d, %xmm6
	vmovdqa	.LC1(%rip), %ymm2
	xorl	%eax, %eax
	shrl	$3, %esi
	vpbroadcastd	%xmm6, %ymm6
	vpxor	%xmm3, %xmm3, %xmm3
	.p2align 4,,10
	.p2align 3
.L84:
	vmovdqa	%ymm2, %ymm1
	addl	$1, %eax
	vpaddd	1120(%rsp), %ymm2, %ymm2
	vpaddd	%ymm1, %ymm6, %ymm1
	vpcmpeqd	%ymm4, %ymm1, %ymm1
	vpsubd	%ymm1, %ymm3, %ymm3
	cmpl	%eax, %esi
	jne	.L84
	vmovdqa	%xmm3, %xmm1
	vextracti128	$0x1, %ymm3, %xmm3
	movl	%edx, %esi
	vpaddd	%xmm3, %xmm1, %xmm1
	andl	$-8, %esi
	vpsrldq	$8, %xmm1, %xmm2
	vpaddd	%xmm2, %xmm1, %xmm1
	vpsrldq	$4, %xmm1, %xmm2
	vpaddd	%xmm2, %xmm1, %xmm1
	vmovd	%xmm1, %eax
	testb	$7, %dl
	je	.L85
.L83:
	addl	%r11d, %esi
	sete	%sil
	movzbl	%sil, %esi
	addl	%esi, %eax
.L85:
	cmpl	$1, %edi
	je	.L458
	cmpl	%edx, %eax
	je	.L88
	movl	1160(%rsp), %edx
	movl	$1, %edi
	movl	$1, %r11d
	leal	-1(%rdx), %eax
	cmpl	$6, %eax
	ja	.L459
.L119:
	xorl	%eax, %eax
	xorl	%esi, %esi
	jmp	.L83
.L118:
	movl	%r15d, %eax
	xorl	%r11d, %r11d
.L82:
	movl	%r11d, 1172(%rsp)
	leaq	1168(%rsp), %rdx
	movl	$0, 1168(%rsp)
	movl	%r15d, 1180(%rsp)
	movl	%eax, 1176(%rsp)
	xorl	%eax, %eax
.L91:
	cmpl	$1, %eax
	sete	%sil
	addl	$1, %eax
	cmpb	%sil, %dil
	je	.L460
	.p2align 4,,10
	.p2align 3
.L90:
	addq	$4, %rdx
	cmpl	$3, %eax
	jne	.L91
	leal	1(%rcx), %edi
	cmpl	%r10d, %ecx
	jne	.L97
.L463:
	movl	1088(%rsp), %esi
	leal	1(%rbx), %eax
	cmpl	%esi, %ebx
	jne	.L461
.L98:
	addl	$1, 776(%rsp)
	movl	776(%rsp), %eax
	subq	$1, 280(%rsp)
	cmpl	%eax, 256(%rsp)
	je	.L462
.L99:
	cmpq	$0, 280(%rsp)
	jne	.L100
	vzeroupper
.L442:
	leaq	-40(%rbp), %rsp
	popq	%rbx
	popq	%r12
	popq	%r13
	popq	%r14
	popq	%r15
	popq	%rbp
	.cfi_remember_state
	.cfi_def_cfa 7, 8
	ret
.L460:
	.cfi_restore_state
	movl	(%rdx), %esi
	cmpl	%esi, 4(%rdx)
	jle	.L90
	vmovss	%xmm5, (%r12)
	jmp	.L90
.L458:
	movl	%ecx, %edi
	testl	%eax, %eax
	jne	.L78
	leal	(%r11,%rdx), %eax
	xorl	%edi, %edi
	jmp	.L82
.L120:
	movl	%edi, %ecx
	leal	1(%rcx), %edi
	cmpl	%r10d, %ecx
	jne	.L97
	jmp	.L463
.L115:
	movl	992(%rsp), %eax
	xorl	%r9d, %r9d
	xorl	%r13d, %r13d
	movslq	%ebx, %r8
	addl	%ebx, %eax
	movl	%eax, 736(%rsp)
	jmp	.L64
.L58:
	addl	%eax, %ecx
	movl	%edi, %r11d
	jmp	.L51
.L454:
	vzeroupper
	jmp	.L67
.L117:
	xorl	%edx, %edx
	xorl	%eax, %eax
	jmp	.L79
.L88:
	movzbl	1056(%rsp), %esi
	addl	%r11d, %eax
	movl	%esi, %edi
	jmp	.L82
.L462:
	addl	$1, 652(%rsp)
	movl	652(%rsp), %eax
	cmpl	%eax, 260(%rsp)
	jne	.L444
	movl	$0, 652(%rsp)
.L444:
	movl	$0, 776(%rsp)
	jmp	.L99
	.cfi_endproc
.LFE1865:
	.size	_ZN12_GLOBAL__N_111hip_kernels8hip_host8LauncherIXadL_ZNS0_6reduceEPKfPfjEEPFvS4_S5_jEE11loop_blocksIXadL_ZNS0_11hip_loops_6ERNS1_7ThreadsES4_S5_jEELb0EEEvPNS1_5BlockEPKv, .-_ZN12_GLOBAL__N_111hip_kernels8hip_host8LauncherIXadL_ZNS0_6reduceEPKfPfjEEPFvS4_S5_jEE11loop_blocksIXadL_ZNS0_11hip_loops_6ERNS1_7ThreadsES4_S5_jEELb0EEEvPNS1_5BlockEPKv
	.globl	entry
	.section	.data.rel.local,"aw"
	.align 16
	.type	entry, @object
	.size	entry, 16
entry:
	.quad	_ZN12_GLOBAL__N_111hip_kernels8hip_host8LauncherIXadL_ZNS0_6reduceEPKfPfjEEPFvS4_S5_jEE11loop_blocksIXadL_ZNS0_11hip_loops_6ERNS1_7ThreadsES4_S5_jEELb0EEEvPNS1_5BlockEPKv
	.quad	0
	.section	.tbss,"awT",@nobits
	.align 32
	.type	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial, @object
	.size	_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial, 1024
_ZZN12_GLOBAL__N_111hip_kernels11hip_loops_6ERNS0_8hip_host7ThreadsEPKfPfjE7partial:
	.zero	1024
	.section	.rodata.cst32,"aM",@progbits,32
	.align 32
.LC1:
	.long	0
	.long	1
	.long	2
	.long	3
	.long	4
	.long	5
	.long	6
	.long	7
	.align 32
.LC2:
	.long	-2147483648
	.long	-2147483648
	.long	-2147483648
	.long	-2147483648
	.long	-2147483648
	.long	-2147483648
	.long	-2147483648
	.long	-2147483648
	.align 32
.LC3:
	.long	8
	.long	9
	.long	10
	.long	11
	.long	12
	.long	13
	.long	14
	.long	15
	.align 32
.LC4:
	.long	16
	.long	17
	.long	18
	.long	19
	.long	20
	.long	21
	.long	22
	.long	23
	.align 32
.LC5:
	.long	24
	.long	25
	.long	26
	.long	27
	.long	28
	.long	29
	.long	30
	.long	31
	.align 32
.LC6:
	.long	32
	.long	33
	.long	34
	.long	35
	.long	36
	.long	37
	.long	38
	.long	39
	.align 32
.LC7:
	.long	40
	.long	41
	.long	42
	.long	43
	.long	44
	.long	45
	.long	46
	.long	47
	.align 32
.LC8:
	.long	48
	.long	49
	.long	50
	.long	51
	.long	52
	.long	53
	.long	54
	.long	55
	.align 32
.LC9:
	.long	56
	.long	57
	.long	58
	.long	59
	.long	60
	.long	61
	.long	62
	.long	63
	.align 32
.LC10:
	.long	64
	.long	65
	.long	66
	.long	67
	.long	68
	.long	69
	.long	70
	.long	71
	.align 32
.LC11:
	.long	72
	.long	73
	.long	74
	.long	75
	.long	76
	.long	77
	.long	78
	.long	79
	.align 32
.LC12:
	.long	80
	.long	81
	.long	82
	.long	83
	.long	84
	.long	85
	.long	86
	.long	87
	.align 32
.LC13:
	.long	88
	.long	89
	.long	90
	.long	91
	.long	92
	.long	93
	.long	94
	.long	95
	.align 32
.LC14:
	.long	96
	.long	97
	.long	98
	.long	99
	.long	100
	.long	101
	.long	102
	.long	103
	.align 32
.LC15:
	.long	104
	.long	105
	.long	106
	.long	107
	.long	108
	.long	109
	.long	110
	.long	111
	.align 32
.LC16:
	.long	112
	.long	113
	.long	114
	.long	115
	.long	116
	.long	117
	.long	118
	.long	119
	.align 32
.LC17:
	.long	120
	.long	121
	.long	122
	.long	123
	.long	124
	.long	125
	.long	126
	.long	127
	.align 32
.LC18:
	.long	128
	.long	129
	.long	130
	.long	131
	.long	132
	.long	133
	.long	134
	.long	135
	.align 32
.LC19:
	.long	136
	.long	137
	.long	138
	.long	139
	.long	140
	.long	141
	.long	142
	.long	143
	.align 32
.LC20:
	.long	144
	.long	145
	.long	146
	.long	147
	.long	148
	.long	149
	.long	150
	.long	151
	.align 32
.LC21:
	.long	152
	.long	153
	.long	154
	.long	155
	.long	156
	.long	157
	.long	158
	.long	159
	.align 32
.LC22:
	.long	160
	.long	161
	.long	162
	.long	163
	.long	164
	.long	165
	.long	166
	.long	167
	.align 32
.LC23:
	.long	168
	.long	169
	.long	170
	.long	171
	.long	172
	.long	173
	.long	174
	.long	175
	.align 32
.LC24:
	.long	176
	.long	177
	.long	178
	.long	179
	.long	180
	.long	181
	.long	182
	.long	183
	.align 32
.LC25:
	.long	184
	.long	185
	.long	186
	.long	187
	.long	188
	.long	189
	.long	190
	.long	191
	.align 32
.LC26:
	.long	192
	.long	193
	.long	194
	.long	195
	.long	196
	.long	197
	.long	198
	.long	199
	.align 32
.LC27:
	.long	200
	.long	201
	.long	202
	.long	203
	.long	204
	.long	205
	.long	206
	.long	207
	.align 32
.LC28:
	.long	208
	.long	209
	.long	210
	.long	211
	.long	212
	.long	213
	.long	214
	.long	215
	.align 32
.LC29:
	.long	216
	.long	217
	.long	218
	.long	219
	.long	220
	.long	221
	.long	222
	.long	223
	.align 32
.LC30:
	.long	224
	.long	225
	.long	226
	.long	227
	.long	228
	.long	229
	.long	230
	.long	231
	.align 32
.LC31:
	.long	232
	.long	233
	.long	234
	.long	235
	.long	236
	.long	237
	.long	238
	.long	239
	.align 32
.LC32:
	.long	240
	.long	241
	.long	242
	.long	243
	.long	244
	.long	245
	.long	246
	.long	247
	.align 32
.LC33:
	.long	248
	.long	249
	.long	250
	.long	251
	.long	252
	.long	253
	.long	254
	.long	255
	.set	.LC34,.LC1
	.set	.LC37,.LC2
	.ident	"GCC: (Debian 12.2.0-14+deb12u1) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
