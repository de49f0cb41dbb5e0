levels: 6
most_elements: 5
