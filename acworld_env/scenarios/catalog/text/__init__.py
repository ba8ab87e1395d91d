"""The catalogue tasks in text: titles and names on the cards, and a search in free words."""
