"""Write the courses' layouts anew: python -m scripts.courses"""

from warpgarden_assets import COURSE_LAYOUTS

from .designs import DESIGNS

for name, design in DESIGNS.items():
    site = design()
    (COURSE_LAYOUTS / f"{name}.json").write_bytes(site.layout())
    print(f"{name}: {len(site.zone.items)} items")
