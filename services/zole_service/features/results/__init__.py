"""What finished deals come to: score sheets, statistics, ratings and profiles. No chips."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    routes=["routes.profiles", "routes.ratings", "routes.results"],
    followers=["followers", "ratings.rating"],
    hooks=["hooks"],
    migrations=["migrations"],
)
