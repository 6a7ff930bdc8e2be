"""Draws icon.png: a wave of ink that becomes a clean arrow into a box. Run it from anywhere."""

from pathlib import Path

import skia

SIZE = 256
BLUE, WHITE, AMBER = 0xFF3B5BDB, 0xFFFFFFFF, 0xFFF3C27D


def line(colour: int) -> skia.Paint:
    return skia.Paint(
        Color=colour,
        AntiAlias=True,
        Style=skia.Paint.kStroke_Style,
        StrokeWidth=15,
        StrokeCap=skia.Paint.kRound_Cap,
        StrokeJoin=skia.Paint.kRound_Join,
    )


surface = skia.Surface(SIZE, SIZE)
with surface as canvas:
    canvas.drawRoundRect(skia.Rect(12, 12, 244, 244), 52, 52, skia.Paint(Color=BLUE, AntiAlias=True))
    canvas.drawRoundRect(skia.Rect(112, 50, 206, 112), 12, 12, line(WHITE))
    ink = skia.Path().moveTo(46, 192).cubicTo(84, 196, 104, 140, 80, 138).cubicTo(54, 136, 66, 204, 112, 202)
    canvas.drawPath(ink.cubicTo(146, 200, 159, 180, 159, 140), line(AMBER))
    canvas.drawPath(skia.Path().moveTo(138, 158).lineTo(159, 136).lineTo(180, 158), line(AMBER))
surface.makeImageSnapshot().save(str(Path(__file__).with_name("icon.png")), skia.kPNG)
