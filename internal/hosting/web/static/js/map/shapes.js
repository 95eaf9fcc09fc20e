// Pixel shapes for the engine's kinds of thing. "#" is the thing's colour, "+" lighter, "-" darker and "o" its
// outline; "w" is wood, "s" skin, "k" black and "e" white.

/** @param {string} drawing */
const rows = (drawing) => drawing.trim().split(/\s+/);

export const SHAPES = new Map(Object.entries({
  player: rows(`
    ...kkkkkk...
    ...kkkkkk...
    ...kssssk...
    ...skssks...
    ...ssssss...
    ..o+####-o..
    .o#+####-#o.
    .so#####-os.
    ..o------o..
    ...kk..kk...
    ...kk..kk...
    ..kkk..kkk..`),
  mob: rows(`
    ............
    ...oooooo...
    ..o++####o..
    .o+ee##ee#o.
    .o#ek##ke#o.
    o##########o
    o##########o
    o##########o
    o##########o
    o-########-o
    o----------o
    .oooooooooo.`),
  chest: rows(`
    ............
    ............
    .oooooooooo.
    o++++++++++o
    o##########o
    o----oo----o
    oooooeeooooo
    o####ee####o
    o####oo####o
    o##########o
    o----------o
    oooooooooooo`),
  weapon: rows(`
    .........ooo
    ........o++o
    .......o+#-o
    ......o+#-o.
    .....o+#-o..
    .oo.o+#-o...
    .o-o+#-o....
    ..o-#-o.....
    ..ww-o......
    .wwwo-o.....
    www..oo.....
    ww..........`),
  pickaxe: rows(`
    ...oooooo...
    ..o+++++#oo.
    ...oooo###o.
    ......wo##-o
    .....wwwo#-o
    ....www.o#-o
    ...www..o#-o
    ..www...o-o.
    .www.....o..
    www.........
    ww..........
    ............`),
  armor: rows(`
    ............
    .oooo..oooo.
    o++#oooo##-o
    o+#########o
    o##+####-##o
    ooo+####-ooo
    ..o+####-o..
    ..o+####-o..
    ..o#####-o..
    ..o------o..
    ..oooooooo..
    ............`),
  equipment: rows(`
    ....oooo....
    ...o+e+#o...
    ...o+##-o...
    ...oo--oo...
    ..o++oo##o..
    .o+#o..o#-o.
    .o+o....o-o.
    .o#o....o-o.
    .o##o..o#-o.
    ..o##oo--o..
    ...o----o...
    ....oooo....`),
  lump: rows(`
    ............
    ....oooo....
    ..oo++++oo..
    .o+++#####o.
    .o+#######o.
    o+########-o
    o+########-o
    o#########-o
    .o#######-o.
    .o-####---o.
    ..oo----oo..
    ....oooo....`),
}));
