"""The sixty categories of a generated market.

Their sizes, price ranges, sales bands and return bands are spread as E-Commerce Bench's are.
"""

from typing import NamedTuple

from acworld_kernels.year.market import Size


class Kind(NamedTuple):
    name: str
    size: Size
    prices: tuple[int, int]
    """In whole yuan."""
    monthly_sales: tuple[int, int]
    return_percent: tuple[int, int]
    goods: str
    """What its products are called, between commas."""


class Range(NamedTuple):
    """What one store type sells."""

    floor_ratios: tuple[float, float]
    overcharge: float
    """How far an overcharging supplier's cap lies above the floor, over the reference price."""
    qualities: str
    kinds: tuple[Kind, ...]


S, M, L, XL = Size

# fmt: off
RANGES = {
    "food_beverage": Range((0.51, 0.57), 0.04, "Organic,Classic,Farmhouse,Select,Small-Batch", (
        Kind("Biscuits and sweets", S, (6, 50), (100, 500), (20, 35),
             "Shortbread,Fudge,Oat Biscuits,Sesame Brittle,Dried Mango"),
        Kind("Pantry", S, (10, 80), (50, 100), (20, 35),
             "Jasmine Rice,Soy Sauce,Noodles,Sesame Oil,Honey"),
        Kind("Tea and coffee", S, (12, 90), (100, 500), (20, 35),
             "Oolong Tea,Green Tea,Coffee Beans,Cocoa,Herbal Infusion"),
        Kind("Chilled food", M, (15, 100), (0, 50), (20, 35),
             "Dumplings,Smoked Fish,Sausages,Cheese Box,Tofu Selection"),
        Kind("Wine and beer", M, (25, 500), (50, 100), (20, 35),
             "Red Wine,Plum Wine,Pale Ale Case,Cider Case,Rice Wine"),
        Kind("Vitamins", S, (25, 200), (50, 100), (20, 35),
             "Multivitamins,Fish Oil,Protein Powder,Ginseng Extract,Calcium Tablets"),
    )),
    "home_living": Range((0.67, 0.74), 0.15, "Nordic,Rustic,Modern,Everyday,Heritage", (
        Kind("Seating and tables", L, (120, 900), (50, 100), (20, 35),
             "Armchair,Side Table,Bar Stool,Writing Desk,Bench"),
        Kind("Bed linen", L, (30, 400), (100, 500), (20, 35),
             "Duvet,Sheet Set,Pillow Pair,Quilt,Mattress Topper"),
        Kind("Home fragrance", S, (4, 50), (0, 50), (20, 35),
             "Candle,Reed Diffuser,Incense,Room Spray,Drawer Sachets"),
        Kind("Shelves and boxes", M, (10, 120), (1000, 3000), (20, 35),
             "Wall Shelf,Storage Crate,Shoe Rack,Laundry Basket,Drawer Dividers"),
        Kind("Lamps", M, (20, 500), (1000, 3000), (20, 35),
             "Desk Lamp,Floor Lamp,Pendant Light,Wall Light,Lantern"),
        Kind("Flooring and tiles", L, (20, 400), (1000, 3000), (20, 35),
             "Floor Planks,Wall Tiles,Carpet Squares,Skirting Board,Underlay"),
        Kind("Paint and filler", M, (10, 200), (1000, 3000), (20, 35),
             "Wall Paint,Primer,Wood Stain,Grout,Sealant"),
        Kind("Brushes and mops", S, (5, 60), (0, 50), (20, 35),
             "Mop,Dustpan Set,Scrubbing Brush,Duster,Squeegee"),
        Kind("Cookware", M, (10, 250), (500, 1000), (20, 35),
             "Wok,Stockpot,Chef's Knife,Steamer,Baking Tray"),
    )),
    "daily_office": Range((0.52, 0.57), 0.045, "Compact,Essential,Premium,Handy,Value", (
        Kind("Laundry and washing", S, (5, 60), (100, 500), (20, 35),
             "Detergent,Hand Soap,Fabric Softener,Dish Tablets,Stain Remover"),
        Kind("Cards and parties", S, (3, 70), (0, 50), (20, 35),
             "Greeting Cards,Balloon Set,Gift Wrap,Bunting,Paper Lanterns"),
        Kind("Umbrellas and travel", S, (15, 400), (100, 500), (20, 35),
             "Umbrella,Vacuum Flask,Neck Pillow,Sunglasses,Travel Clock"),
        Kind("Pens and paper", S, (2, 80), (100, 500), (20, 35),
             "Gel Pens,Notebook,Sketch Pad,Ring Binder,Markers"),
        Kind("Desk machines", L, (25, 600), (500, 1000), (20, 35),
             "Shredder,Laminator,Label Printer,Scanner,Binding Machine"),
        Kind("Home health", S, (10, 800), (100, 500), (20, 35),
             "Thermometer,Blood Pressure Monitor,First Aid Kit,Knee Brace,Oximeter"),
    )),
    "auto_hardware": Range((0.83, 0.90), 0.07, "Heavy-Duty,Trade,All-Weather,Precision,Basic", (
        Kind("Car care", M, (10, 400), (100, 500), (0, 8),
             "Seat Covers,Wiper Blades,Tyre Pump,Floor Mats,Jump Leads"),
        Kind("Hand tools", M, (6, 200), (100, 500), (0, 8),
             "Socket Set,Claw Hammer,Pliers,Hacksaw,Spirit Level"),
        Kind("Switches and cable", S, (3, 80), (1000, 3000), (0, 8),
             "Wall Socket,Dimmer,Extension Lead,Junction Box,Cable Reel"),
        Kind("Hobby electronics", S, (1, 50), (0, 50), (0, 8),
             "Resistor Pack,Breadboard,Servo,Relay Module,Sensor Kit"),
        Kind("Electric bikes", XL, (120, 1200), (100, 500), (0, 8),
             "Scooter,Hub Motor,Bike Battery,Conversion Kit,Cargo Trailer"),
        Kind("Garden and farm", L, (10, 400), (50, 100), (0, 8),
             "Sprayer,Hose,Wheelbarrow,Seed Drill,Shade Net"),
        Kind("Workshop safety", M, (8, 200), (0, 50), (0, 8),
             "Goggles,Work Gloves,Respirator,Ear Defenders,Hard Hat"),
    )),
    "appliance_digital": Range((0.40, 0.72), 0.12, "Smart,Slim,Pro,Eco,Compact", (
        Kind("White goods", XL, (500, 2500), (100, 500), (10, 20),
             "Fridge,Washing Machine,Air Conditioner,Dishwasher,Freezer"),
        Kind("Kitchen machines", L, (60, 600), (500, 1000), (3, 10),
             "Rice Cooker,Blender,Air Fryer,Kettle,Stand Mixer"),
        Kind("Television and sound", L, (90, 1500), (1000, 3000), (0, 3),
             "Television,Soundbar,Projector,Speaker Pair,Turntable"),
        Kind("Phones", S, (350, 3000), (1000, 3000), (0, 3),
             "Phone,Folding Phone,Rugged Phone,Camera Phone,Big-Button Phone"),
        Kind("Computers", M, (800, 5000), (1000, 3000), (0, 3),
             "Laptop,Tablet,Mini PC,Gaming Laptop,Convertible"),
        Kind("Keyboards and screens", M, (30, 800), (1000, 3000), (3, 10),
             "Keyboard,Monitor,Mouse,Webcam,Docking Station"),
        Kind("Chargers and cases", S, (6, 150), (1000, 3000), (10, 20),
             "Charger,Phone Case,Power Bank,USB Cable,Screen Guard"),
        Kind("Memory and drives", S, (20, 400), (50, 100), (0, 3),
             "Memory Card,Flash Drive,Portable SSD,Hard Drive,Card Reader"),
        Kind("Home networks", M, (30, 500), (1000, 3000), (3, 10),
             "Router,Mesh Kit,Network Switch,Range Extender,Modem"),
    )),
    "fashion": Range((0.375, 0.42), 0.05, "Cotton,Linen,Knitted,Relaxed,Striped", (
        Kind("Dresses and skirts", M, (35, 300), (100, 500), (40, 55),
             "Wrap Dress,Midi Skirt,Sundress,Pinafore,Shirt Dress"),
        Kind("Shirts and trousers", M, (30, 280), (50, 100), (40, 55),
             "Shirt,Chinos,Polo,Blazer,Cargo Trousers"),
        Kind("Nightwear and socks", S, (12, 120), (500, 1000), (20, 40),
             "Pyjamas,Socks,Dressing Gown,Vest,Nightshirt"),
        Kind("Scarves and hats", S, (10, 140), (500, 1000), (20, 40),
             "Scarf,Beanie,Bucket Hat,Gloves,Shawl"),
        Kind("Activewear", M, (30, 250), (1000, 3000), (20, 40),
             "Hoodie,Leggings,Track Jacket,Running Shorts,Joggers"),
    )),
    "shoes_bags": Range((0.45, 0.84), 0.35, "Leather,Canvas,Suede,Lightweight,City", (
        Kind("Heels and sandals", M, (40, 400), (1000, 3000), (40, 55),
             "Court Shoes,Sandals,Mules,Wedges,Ballet Flats"),
        Kind("Boots and brogues", M, (50, 450), (1500, 2500), (10, 20),
             "Ankle Boots,Brogues,Loafers,Desert Boots,Work Boots"),
        Kind("Trainers", M, (70, 600), (1500, 2500), (20, 40),
             "Running Shoes,High-Tops,Court Trainers,Trail Shoes,Slip-Ons"),
        Kind("Luggage", L, (50, 1000), (500, 1000), (0, 3),
             "Cabin Case,Holdall,Tote,Satchel,Backpack"),
    )),
    "mother_baby": Range((0.30, 0.50), 0.15, "Soft,Washable,Gentle,Pastel,Snug", (
        Kind("Baby clothes", S, (15, 100), (100, 500), (3, 10),
             "Romper,Sleepsuit,Cardigan,Dungarees,Bib Set"),
        Kind("First shoes", S, (20, 120), (500, 1000), (3, 10),
             "Booties,Toddler Sandals,Rain Boots,Pram Shoes,Slippers"),
        Kind("Feeding and bathing", M, (15, 400), (1000, 3000), (0, 3),
             "Bottle Set,Baby Bath,Hooded Towel,Changing Mat,Booster Seat"),
        Kind("Pregnancy", S, (20, 200), (50, 100), (3, 10),
             "Support Belt,Nursing Top,Wedge Pillow,Nursing Pads,Bump Band"),
        Kind("Nursery play", L, (15, 600), (1000, 3000), (10, 20),
             "Play Mat,Stacking Blocks,Rocking Horse,Cot Mobile,Activity Cube"),
    )),
    "beauty": Range((0.30, 0.45), 0.15, "Salon,Daily,Sensitive,Deluxe,Travel", (
        Kind("Skin care", S, (15, 400), (3000, 5000), (10, 20),
             "Moisturiser,Serum,Cleanser,Sunscreen,Face Masks"),
        Kind("Hair styling", M, (80, 1000), (1000, 3000), (3, 10),
             "Hair Dryer,Straightener,Curling Wand,Hot Brush,Heated Rollers"),
        Kind("Shaving and spa", M, (30, 600), (1000, 3000), (0, 3),
             "Shaver,Foot Spa,Neck Massager,Beard Trimmer,Epilator"),
    )),
    "sports_outdoor": Range((0.17, 0.19), 0.10, "Ultralight,Folding,Rugged,Club,Touring", (
        Kind("Gym", M, (15, 300), (100, 500), (3, 10),
             "Yoga Mat,Dumbbells,Skipping Rope,Pull-Up Bar,Foam Roller"),
        Kind("Cycling and hiking", L, (30, 400), (1000, 3000), (10, 20),
             "Panniers,Daypack,Trekking Poles,Helmet,Hydration Pack"),
        Kind("Camping", L, (20, 600), (50, 100), (0, 3),
             "Tent,Sleeping Bag,Stove,Hammock,Camp Chair"),
    )),
    "pet": Range((0.22, 0.22), 0.06, "Cosy,Chew-Proof,Washable,Natural,Reflective", (
        Kind("Pet care", S, (8, 150), (300, 1500), (0, 3),
             "Dog Lead,Cat Bed,Scratching Mat,Feeding Bowl,Grooming Brush,Harness,Tug Toy"),
    )),
    "toys_entertainment": Range((0.26, 0.31), 0.14, "Collector's,Retro,Deluxe,Mini,Starter", (
        Kind("Models and puzzles", S, (15, 500), (100, 500), (0, 3),
             "Model Ship,Jigsaw,Robot Figure,Chess Set,Die-Cast Car"),
        Kind("Video games", S, (30, 1000), (50, 100), (3, 10),
             "Controller,Handheld Console,Headset,Arcade Stick,Racing Wheel"),
    )),
}
# fmt: on
