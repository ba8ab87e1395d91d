"""The words of the generated catalogue. Brands and shops are made up, syllable by syllable."""

from itertools import product

GOODS = {
    "Audio": (60, "amp earbuds headset microphone mixer radio receiver speaker tuner woofer"),
    "Baby": (30, "bassinet bib bouncer cot highchair mobile playpen rattle stroller teether"),
    "Bags": (35, "backpack briefcase duffel handbag holdall pouch satchel suitcase tote wallet"),
    "Bath": (20, "bathmat bathrobe caddy hamper loofah mirror scales showerhead sponge towel"),
    "Bedding": (35, "bedspread blanket bolster cushion duvet mattress pillow quilt sheet topper"),
    "Cameras": (90, "camcorder camera drone film flash gimbal lens projector scope tripod"),
    "Camping": (40, "canteen compass cooler hammock hatchet lantern stove tarp tent windbreak"),
    "Cleaning": (20, "broom bucket duster dustpan iron mop scrubber squeegee steamer vacuum"),
    "Clothing": (35, "cardigan coat dress hoodie jacket jeans scarf shirt skirt sweater"),
    "Computers": (80, "dock keyboard laptop modem monitor mouse printer router scanner webcam"),
    "Cookware": (30, "casserole colander grater griddle ladle saucepan skillet stockpot whisk wok"),
    "Crafts": (15, "beads canvas chalk crayons easel loom palette sketchbook stencil yarn"),
    "Cycling": (35, "bell chain handlebar helmet mudguard pannier pedals pump saddle tyre"),
    "Fitness": (40, "barbell bench dumbbell mat rope rower stepper tracker treadmill weights"),
    "Footwear": (45, "boots brogues clogs insoles loafers mules sandals slippers sneakers waders"),
    "Furniture": (120, "armchair bookcase cabinet desk dresser sofa stool table trunk wardrobe"),
    "Garden": (30, "hoe hose mower planter rake shears spade sprinkler trowel wheelbarrow"),
    "Kitchen": (50, "blender chopper fryer grinder juicer kettle microwave oven slicer toaster"),
    "Lighting": (30, "bulb candle dimmer floodlight lamp pendant sconce shade spotlight torch"),
    "Music": (100, "banjo cello clarinet drum flute guitar harmonica trumpet ukulele violin"),
    "Office": (15, "binder calculator clipboard diary folder notebook pen ruler shredder stapler"),
    "Pets": (25, "aquarium birdcage collar crate feeder harness hutch kennel leash perch"),
    "Tools": (45, "chisel clamp drill hammer jigsaw pliers sander screwdriver toolbox wrench"),
    "Toys": (20, "blocks dollhouse dominoes kite marbles puppet puzzle robot scooter yoyo"),
}
"""Each category's usual price in currency units, and its goods."""

STYLES = (
    *("basic", "classic", "compact", "deluxe", "essential", "everyday", "large", "light"),
    *("mini", "modern", "premium", "pro", "rugged", "slim", "sturdy", "vintage"),
)
COLOURS = ("black", "blue", "brown", "green", "grey", "orange", "pink", "red", "silver", "white")
FEATURES = (
    *("free returns", "gift wrap", "handmade", "next-day delivery"),
    *("plastic-free packaging", "recycled materials", "repairable", "spare parts"),
)

_OPENINGS = (
    *("al", "bre", "cor", "dal", "el", "fen", "gal", "hol", "is", "jor"),
    *("kel", "lum", "mor", "nev", "or", "pel", "quo", "ryn", "sel", "tor"),
)
_MIDDLES = ("ba", "di", "mo", "ve", "zu")
_ENDINGS = ("dor", "lin", "mek", "rix", "tam")
_TRADES = ("Depot", "Direct", "Outlet", "Supply")

BRANDS = tuple(map("".join, product(_OPENINGS, _MIDDLES, _ENDINGS)))
SHOPS = tuple(f"{brand.capitalize()}o {trade}" for brand, trade in product(sorted(BRANDS), _TRADES))
MODELS = tuple(f"{letter}{number}" for letter, number in product("acekmrstvx", range(10, 100)))
