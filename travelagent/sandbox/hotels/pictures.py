"""Draws a stand-in for a hotel's photograph: its building, in a street of its own colours."""

from collections.abc import Iterator

from travelagent.sandbox import chance
from travelagent.sandbox.hotels.properties import Property
from travelagent.sandbox.wire import Reply

WIDTH, HEIGHT, GROUND = 400, 400, 340
BAY, STOREY = 30, 30
SKIES = (
    ("#7db9e8", "#e3f1fb"), ("#f2a477", "#fde9cf"), ("#34457c", "#d99a9a"),
    ("#8fd0d2", "#f4f6e4"), ("#1f2c52", "#5f77ad"),
)  # fmt: skip
WALLS = ("#b5654a", "#e9dcc3", "#54687a", "#d8b982", "#f3f0ea", "#7c5a4c", "#8aa39b")
AWNINGS = ("#8c2331", "#14524a", "#1f3a68", "#2b2b2b")


def draw(hotel: Property) -> Reply:
    high, low = chance.pick(SKIES, hotel.id, "sky")
    shapes = [
        f'<linearGradient id="sky" x2="0" y2="1"><stop stop-color="{high}"/>'
        f'<stop offset="1" stop-color="{low}"/></linearGradient>',
        _box(0, 0, WIDTH, HEIGHT, "url(#sky)"),
        _disc(chance.between(30, 370, hotel.id, "sun"), 70, 24, "#fff9"),
        *_skyline(hotel),
        *_building(hotel),
        _box(0, GROUND, WIDTH, HEIGHT - GROUND, "#4b535c"),
        _box(0, GROUND, WIDTH, 12, "#c9c6bd"),
        *_trees(hotel),
    ]
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">'
    return Reply(200, f"{svg}{''.join(shapes)}</svg>".encode(), {"Content-Type": "image/svg+xml"})


def _skyline(hotel: Property) -> Iterator[str]:
    for left in range(0, WIDTH, 44):
        height = chance.between(70, 200, hotel.id, left)
        yield _box(left, GROUND - height, 48, height, "#23344d33")


def _building(hotel: Property) -> Iterator[str]:
    bays = chance.between(4, 8, hotel.id, "bays")
    storeys = hotel.stars + chance.between(0, 2, hotel.id, "storeys")
    width, height = bays * BAY + 12, storeys * STOREY + 56
    left, top = (WIDTH - width) // 2, GROUND - height
    yield _box(left, top, width, height, chance.pick(WALLS, hotel.id, "wall"))
    yield _box(left - 5, top - 8, width + 10, 9, "#39404a")
    for storey in range(storeys):
        for bay in range(bays):
            glass = "#ffe29a" if chance.fraction(hotel.id, storey, bay) < 0.35 else "#2f4257"
            yield _box(left + 12 + bay * BAY, top + 12 + storey * STOREY, 18, 19, glass)
    yield _box(WIDTH // 2 - 24, GROUND - 34, 48, 34, "#ffedbd")
    yield _box(WIDTH // 2 - 1, GROUND - 34, 2, 34, "#39404a")
    yield _box(WIDTH // 2 - 42, GROUND - 44, 84, 12, chance.pick(AWNINGS, hotel.id, "awning"))


def _trees(hotel: Property) -> Iterator[str]:
    for side in (20, 330):
        trunk = side + chance.between(0, 50, hotel.id, "tree", side)
        yield _box(trunk - 3, GROUND - 34, 6, 38, "#5a4433")
        yield _disc(trunk, GROUND - 50, 26, "#3f7d55")


def _box(left: int, top: int, width: int, height: int, fill: str) -> str:
    return f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{fill}"/>'


def _disc(x: int, y: int, radius: int, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>'
