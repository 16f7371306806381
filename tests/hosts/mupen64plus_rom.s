# A ROM for mupen64plus.sh, linked at 0xA0200000. In each field it draws by every route that the
# plugin has. It polls for each interrupt, so it stops if one is missing. If a register reads
# otherwise than on the console, it switches the picture off.

        .set    mips2

        .equ    BASE, 0xA0200000
        .equ    PHYSICAL, 0xA0000000            # subtract it from a label
        .equ    FRAME, 0x100000
        .equ    WIDTH, 640
        .equ    DMEM, 0xA4000000
        .equ    IMEM, 0xA4001000
        .equ    SP_STATUS, 0xA4040010
        .equ    SP_PC, 0xA4080000
        .equ    DPC_START, 0xA4100000
        .equ    DPC_END, 0xA4100004
        .equ    DPC_CURRENT, 0xA4100008
        .equ    DPC_STATUS, 0xA410000C
        .equ    MI_MODE, 0xA4300000
        .equ    MI_INTR, 0xA4300008
        .equ    VI, 0xA4400000
        .equ    VI_CURRENT, 0xA4400010
        .equ    INTR_SP, 1
        .equ    INTR_VI, 8
        .equ    INTR_DP, 32

        .macro  poke address, value
        la      $8, \value
        sw      $8, \address
        .endm

        .macro  copy from, to, size
        la      $8, \from
        la      $9, \to
        li      $10, \size
1:      lw      $11, ($8)
        sw      $11, ($9)
        addiu   $8, 4
        addiu   $9, 4
        addiu   $10, -4
        bnez    $10, 1b
        .endm

        .macro  await interrupts
1:      lw      $8, MI_INTR
        andi    $8, \interrupts
        bne     $8, \interrupts, 1b
        .endm

        .macro  expect address, value, mask=-1
        lw      $8, \address
        and     $8, \mask
        la      $9, \value
        beq     $8, $9, 1f
        sw      $0, VI
1:
        .endm

        # Corners in quarter pixels.
        .macro  rectangle left, top, right, bottom
        .word   0x36000000 | (\right) << 12 | (\bottom), (\left) << 12 | (\top)
        .endm

        .word   0x80371240, 0, BASE, 0
        .org    0x20
        .ascii  "HALFTEXEL TEST      "
        .org    0x3E
        .ascii  "E"

# The core runs this part from DMEM.
        .org    0x40
        copy    0xB0000000, BASE, 0x4400
        la      $8, main
        jr      $8

main:   copy    video_mode, VI, 14*4
        copy    microcode, IMEM, 128

field:  await   INTR_VI
        poke    VI_CURRENT, 0

        # A list from the CPU, cut in the middle of a command.
        poke    DPC_STATUS, 1
        poke    DPC_START, cpu_list
        poke    DPC_END, cut
        expect  DPC_STATUS, 0xA8                # ready, with a busy pipeline
        poke    DPC_END, cpu_list_end
        await   INTR_DP
        expect  DPC_START, cpu_list-PHYSICAL
        expect  DPC_END, cpu_list_end-PHYSICAL
        expect  DPC_CURRENT, cpu_list_end-PHYSICAL
        expect  DPC_STATUS, 0x80

        # The CPU paints over half of the thin line. That half is then fully covered.
        li      $8, PHYSICAL + FRAME + 2 * (100 * WIDTH + 100)
        addiu   $9, $8, 2 * 100
        li      $10, 0xFFFF
1:      sh      $10, ($8)
        addiu   $8, 2
        bne     $8, $9, 1b

        # Only a banner says what this is, so a low-level RSP runs the boot code's list instead.
        la      $4, no_code-PHYSICAL
        la      $5, magenta_list-PHYSICAL
        jal     run_task
        await   INTR_DP

        # A microcode that nobody knows, whatever its banner says.
        la      $4, microcode-PHYSICAL
        la      $5, cyan_list-PHYSICAL
        jal     run_task
        await   INTR_DP

        la      $4, microcode-PHYSICAL
        la      $5, list_with_no_sync-PHYSICAL
        jal     run_task
        li      $8, 5000                        # the core delays the interrupt
1:      addiu   $8, -1
        bnez    $8, 1b
        expect  MI_INTR, 0, INTR_DP
        b       field

# $4 is the microcode's text, and $5 four RDP commands.
run_task:
        copy    task, DMEM+0xFC0, 64
        sw      $4, DMEM+0xFD0
        sw      $5, DMEM+0xFE8
        poke    MI_MODE, 0x800                  # clear INTR_DP
        poke    SP_PC, 0
        poke    SP_STATUS, 0x10D                # run, with an interrupt at the break
        await   INTR_SP
        jr      $31

# It is its own boot code. It sends the commands from DMEM, where they wrap round the end.
        .macro  fetch to, size
        li      $8, \to
        mtc0    $8, $0                          # SP_MEM_ADDR
        mtc0    $9, $1                          # SP_DRAM_ADDR
        li      $8, \size - 1
        mtc0    $8, $2                          # SP_RD_LEN
        .endm

        .balign 8
microcode:
        lw      $9, 0xFE8($0)
        fetch   0xFF8, 8
        addiu   $9, 8
        fetch   0, 24
        li      $8, 2
        mtc0    $8, $11                         # DPC_STATUS: XBUS
        li      $8, 0xFF8
        mtc0    $8, $8                          # DPC_START
        li      $8, 0xFF8 + 4 * 8
        mtc0    $8, $9                          # DPC_END
        break
        nop

# 640x240 at 16 bits, anti-aliased and not scaled.
video_mode:
        .word   0x3002, FRAME, WIDTH, 2, 0, 0x03E52239, 525, 0xC15, 0x0C150C15
        .word   108 << 16 | 748, 34 << 16 | 514, 0x000E0204, 0x400, 0x400

task:   .word   1, 0, microcode-PHYSICAL, 128, 0, 128, banner-PHYSICAL, 64, 0, 0, 0, 0
        .word   display_list-PHYSICAL, 0, 0, 0

        .balign 64
banner:
        .asciz  "RSP Gfx ucode S2DEX       fifo 2.08"
        .balign 64

cpu_list:
        .word   0x3F100000 | (WIDTH - 1), FRAME # SetColorImage
        .word   0x2D000000, WIDTH * 4 << 12 | 240 * 4
        .word   0x2F300000, 0                   # fill mode
        .word   0x37000000, 0x003F003F          # blue
        rectangle 0, 0, 639*4, 239*4
        .word   0x37000000, 0xF801F801          # red
        .word   0x08800000 | 40 * 4, 40 * 4 << 16 | 20 * 4 # a triangle with upright edges
        .word   83 << 16, 0
cut:    .word   20 << 16, 0, 83 << 16, 0
        .word   0x2F0000F0, 8                   # one cycle, anti-aliased, white
        .word   0x3CFFFFFF, 0xFFFDF6FB
        .word   0x3A000000, 0xFFFFFFFF
        rectangle 100*4, 100*4, 300*4, 100*4+1
        .word   0x29000000, 0
cpu_list_end:

        .macro  square left, color, sync
        .word   0x37000000, \color << 16 | \color
        .word   0x2F300000, 0
        rectangle \left*4, 160*4, (\left+31)*4, 175*4
        .word   \sync << 24, 0
        .endm

magenta_list:
        square  400, 0xF83F, 0x29
cyan_list:
        square  450, 0x07FF, 0x29
list_with_no_sync:
        square  500, 0xFFFF, 0x27

display_list:
        .word   0xED000000, WIDTH * 4 << 12 | 240 * 4
        .word   0xEF200000, 0                   # copy mode
        .word   0x0A000000, background-PHYSICAL # BgRectCopy
        .word   0xE9000000, 0
        .word   0xDF000000, 0

background:
        .half   0, 32 * 4, 400 * 4, 32 * 4, 0, 16 * 4, 160 * 4, 16 * 4
        .word   image-PHYSICAL
        .half   0xFFF4, 2, 0, 0                 # LoadTile, RGBA16
        .half   9, 56 * 4, 9 * 16 - 1, 56 * 4 - 1, 16, 16 * 56
image:  .fill   32 * 8, 2, 0x07C1               # green
        .fill   32 * 8, 2, 0xFFC1               # yellow

        .org    0x2000
no_code:
        .org    0x4000
        .fill   0x100, 4, 0x53454353            # "SECS", which no frame reads
